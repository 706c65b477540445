# The LCOV export is tested through its real reader.
apt_install genhtml lcov
