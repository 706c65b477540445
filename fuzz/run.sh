#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes our parsers side by side, starting from the stored fixtures. Needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(class_file recording profile options)
work=target/fuzz

mkdir -p $work/corpus/{class_file,recording,profile,options}
javac -d $work/classes tests/fixtures/idioms/main/idioms/*.java tests/fixtures/record/corners/main/corner/*.java
cp $work/classes/*/*.class $work/corpus/class_file
cp tests/fixtures/formats/1/recordings/* $work/corpus/recording
cp tests/fixtures/formats/1/profile $work/corpus/profile
printf 'dir=a%%2Cb,program=p,tests=t,include=a.*,exclude=*?,receivers=5' > $work/corpus/options/all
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
