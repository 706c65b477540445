# shellcheck shell=bash
# The report's page: a browser for its tests, then its linter, its types, and that the committed bundle is current.
apt_install chromium chromium
(cd output/page && npm ci && npm run check)
