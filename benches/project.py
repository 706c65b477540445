"""Times `suitescope run` on a Maven or Gradle project, against its build with JaCoCo's plugin and its report."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import Cost, in_turns, measure, median_seconds, paired_ratio, table

JACOCO = "0.8.16"
PLUGIN = f"org.jacoco:jacoco-maven-plugin:{JACOCO}"
# Like `suitescope run`, it makes the tests really run.
INIT_SCRIPT = """
allprojects { project ->
    project.plugins.withId('java') {
        project.apply plugin: 'jacoco'
        project.jacoco.toolVersion = 'VERSION'
        project.tasks.withType(Test).configureEach { outputs.upToDateWhen { false }; outputs.cacheIf { false } }
        project.tasks.named('jacocoTestReport') { reports.xml.required = true; reports.html.required = false }
    }
}""".replace("VERSION", JACOCO)


def compare(binary: Path, project: Path, arguments: Sequence[str], scratch: Path, rounds: int) -> list[str]:
    theirs: list[str | Path]
    if (project / "pom.xml").exists():
        tool = "mvn"
        theirs = [tool, "-B", f"{PLUGIN}:prepare-agent", "test", f"{PLUGIN}:report", "-Djacoco.formats=XML"]
        # A project that runs JaCoCo itself gets the peer's release of it, and none beside our agent.
        theirs.append(f"-Djacoco.version={JACOCO}")
        our_arguments = [*arguments, "-Djacoco.skip=true"]
    else:
        tool = "gradle"
        (scratch / "jacoco.gradle").write_text(INIT_SCRIPT)
        theirs = [tool, "--init-script", scratch / "jacoco.gradle", "test", "jacocoTestReport"]
        our_arguments = list(arguments)

    def ours() -> Cost:
        options = [f"--build-arg={argument}" for argument in our_arguments]
        return measure([binary, "run", "--build-tool", tool, *options, "--dir", scratch / "results"], project)

    contenders = {"jacoco": lambda: measure([*theirs, *arguments], project), "ours": ours}
    # These rounds compile, download and warm a daemon up.
    in_turns(contenders, 2 if tool == "gradle" else 1)
    costs = in_turns(contenders, rounds)
    seconds = [f"{median_seconds(runs):.2f} s" for runs in costs.values()]
    return [project.resolve().name, tool, *seconds, paired_ratio(costs["ours"], costs["jacoco"])]


def run(binary: Path, projects: Sequence[Path], arguments: Sequence[str], rounds: int) -> None:
    rows = []
    for project in projects:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(compare(binary, project, arguments, Path(scratch), rounds))
    table(["project", "tool", "with JaCoCo and its report", "`suitescope run`", "ratio"], rows)
