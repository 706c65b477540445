# The release workflow, and the action that it uses.
conda_install actionlint actionlint
"$TOOLS/actionlint/bin/actionlint" -shellcheck "$TOOLS/python/bin/shellcheck"
