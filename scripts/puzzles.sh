#!/bin/sh
# Makes a rule set's built-in puzzles, in puzzles/VARIANT.tsv. The folder needs its tables of as many
# men as are named below.
#
#   scripts/puzzles.sh VARIANT FOLDER
set -eu

variant=${1:?name the rule set}
folder=${2:?name the folder of tables}
engine=${ALQUERQUE_ENGINE:-alquerque-engine}
file=$(dirname "$0")/../puzzles/$variant.tsv

# A batch is COUNT:DIFFICULTY:MEN. Those of fewest men are within the tables that the tests build.
case $variant in
huffing | forced) batches='6:easy:4-5 4:medium:4-5 84:easy:6-10 66:medium:6-10 40:hard:6-10' ;;
optional) batches='6:easy:4-5 4:medium:4-5 84:easy:6-9 66:medium:6-9 40:hard:6-9' ;;
bagh-chal) batches='90:easy:20-23 70:medium:20-23 40:hard:20-23' ;;
*)
    echo "$variant has no built-in puzzles" >&2
    exit 2
    ;;
esac

draft=$(mktemp)
trap 'rm -f "$draft"' EXIT
for batch in $batches; do
    IFS=: read -r count difficulty men <<EOF
$batch
EOF
    "$engine" puzzles --variant "$variant" --dir "$folder" --full \
        --count "$count" --difficulty "$difficulty" --men "$men" >>"$draft"
done
cat "$draft" >"$file"
