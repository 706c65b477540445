#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes our parsers, starting from the example's own files. Needs cargo-fuzz and Maven.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(class_file recording profile options)
work=target/fuzz

if [ ! -d $work/corpus ]; then
    mkdir -p $work/corpus/{class_file,recording,profile,options}
    cargo run --quiet -- run examples/shop --dir $work/shop
    cp examples/shop/target/{classes,test-classes}/shop/*.class $work/corpus/class_file
    cp $work/shop/recordings/* $work/corpus/recording
    cp $work/shop/profile $work/corpus/profile
    printf 'dir=a%%2Cb,program=p,tests=t,include=a.*,exclude=*?,receivers=5' > $work/corpus/options/all
fi
cp fuzz/manifest.toml $work/Cargo.toml
cp Cargo.lock $work

for target in "${targets[@]}"; do
    # The parsers are safe Rust, so a sanitizer would only slow them down.
    cargo fuzz run --fuzz-dir $work --sanitizer none "$target" -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 -print_final_stats=1
done
