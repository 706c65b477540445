#!/usr/bin/env python3
"""Rewrites every class of a JDK and of large real jars, and checks that each one that verified before still does."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from common import ROOT, TARGET, driver, jars

# Each is rewritten together with its dependencies.
RELEASES = [
    "commons-collections:commons-collections:3.1",
    "ant:ant:1.6.5",
    "xalan:xalan:2.7.2",
    "com.google.guava:guava:33.4.0-jre",
    "com.h2database:h2:2.3.232",
    "org.eclipse.jdt:ecj:3.26.0",
    "org.springframework:spring-context:6.2.1",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.9.0",
    "org.jetbrains.kotlin:kotlin-reflect:2.0.21",
    "org.scala-lang:scala-compiler:2.13.15",
    "org.apache.groovy:groovy:4.0.24",
    "org.codenarc:CodeNarc:3.5.0",
]


def verify(label: str, roots: list[Path], rewriter: Path, jdk: Path) -> bool:
    print(f"{label}: ", end="", flush=True)
    with subprocess.Popen([rewriter, *roots], stdout=subprocess.PIPE) as classes:
        java: list[str | Path] = [jdk / "bin/java", "-Xmx3g", "-XX:+UseSerialGC", "-cp", driver("Verify"), "Verify"]
        verified = subprocess.run(java, stdin=classes.stdout, check=False)
    return verified.returncode == 0 and classes.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=Path, default=os.environ.get("JDK25_HOME"), help="default: $JDK25_HOME")
    jdk = parser.parse_args().jdk or parser.error("name a JDK with --jdk; 25 has the newest class files")
    build = ["cargo", "build", "--release", "--quiet", "--package=suitescope-agent", "--example=rewrite"]
    subprocess.run(build, cwd=ROOT, check=True)
    rewriter = TARGET / "release/examples/rewrite"
    held = [verify(release, jars(release), rewriter, jdk) for release in RELEASES]
    with tempfile.TemporaryDirectory() as modules:
        subprocess.run([jdk / "bin/jimage", "extract", "--dir", modules, jdk / "lib/modules"], check=True)
        held.append(verify("the JDK's modules", sorted(Path(modules).iterdir()), rewriter, jdk))
    raise SystemExit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
