# Gradle, for the tests of Gradle builds.
conda_install gradle9 --no-deps 'gradle=9.3.*'
export PATH="$PATH:$TOOLS/gradle9/bin"
