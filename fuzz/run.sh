#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes our parsers side by side, starting from the stored fixtures. Needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
all=(class_file mutants source_map java_source recording profile options build_output typed)
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=("${all[@]}")
work=target/fuzz

mkdir -p "${all[@]/#/$work/corpus/}"
javac -d $work/classes tests/fixtures/idioms/main/idioms/*.java tests/fixtures/record/corners/main/corner/*.java
cp $work/classes/*/*.class $work/corpus/class_file
cp $work/classes/*/*.class $work/corpus/mutants
cp tests/fixtures/idioms/main/idioms/*.java $work/corpus/java_source
for format in 1 2; do
    cp tests/fixtures/formats/$format/recordings/* $work/corpus/recording
    cp tests/fixtures/formats/$format/profile $work/corpus/profile/$format
done
printf 'SMAP\n*S Kotlin\n*F\n+ 1 B.kt\np/B\n*L\n7#1,2:13\n*E\n' > $work/corpus/source_map/one
printf 'dir=a%%2Cb,program=p,tests=t,include=a.*,exclude=*?,receivers=5' > $work/corpus/options/all
printf ':1 1 a b R9\0a\0b\0\0diff --git a b\n@@ -3,2 +4,2 @@\n+a\n+b\n' > $work/corpus/build_output/diff
printf '\1suitescope\ttrial\tfailed\tE\ttrue\tfalse\ttrue\t5\t24 38 \t56 ,72 ,\t9' > $work/corpus/build_output/trial
printf '\1suitescope\tbroken\ta.B\tE\t100%%25\tat a' > $work/corpus/build_output/broken
printf 'arg-line\t-Da="b c" -javaagent:jacoco.jar=d\njvm-arg\t-ea\n' > $work/corpus/build_output/note
printf '<suite><test><classes><class name="a.B"/></classes></test></suite>' > $work/corpus/build_output/suite
printf 'include = ["a.*"]\nreceivers = 5\n' > $work/corpus/typed/settings
printf 'at app//a.B.c(B.java:12)' > $work/corpus/typed/frame
printf '0-3,7' > $work/corpus/typed/numbers
cp fuzz/manifest.toml $work/Cargo.toml
cp Cargo.lock $work

# The parsers are safe Rust, so a sanitizer would only slow them down. Overflow checks are on.
options=(--fuzz-dir "$work" --sanitizer none --debug-assertions --release --codegen-units 16)
cargo fuzz build "${options[@]}"
runs=()
for target in "${targets[@]}"; do
    cargo fuzz run "${options[@]}" "$target" -- -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 \
        > "$work/$target.log" 2>&1 &
    runs+=($!)
done
status=0
for index in "${!targets[@]}"; do
    log=$work/${targets[index]}.log
    wait "${runs[index]}" || status=1
    echo "${targets[index]}: $(grep '^Done' "$log" || echo "FAILED; see $log")"
done
exit $status
