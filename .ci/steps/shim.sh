# The shim that runs inside every test JVM compiles without a warning.
javac --release 8 -Xlint:all,-options -Werror -d "$(mktemp -d)" \
    java-shim/runtime/suitescope/runtime/*.java java-shim/stand-ins/suitescope/jdk/*.java
