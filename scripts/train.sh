#!/bin/sh
# Makes a rule set's built-in weights from nothing, in the current folder. Run it again to go on
# after an interruption. The result is VARIANT.weights; docs/training.md explains the steps.
#
#   scripts/train.sh VARIANT
set -eu

variant=${1:?name the rule set}
engine=${ALQUERQUE_ENGINE:-alquerque-engine}
books=$(dirname "$0")/../books

# A stage is GENERATIONS:GAMES:NODES. The odds are fitted to GAMES:NODES. The network is wide from
# the generation `first_wide`.
odds=2000:3000
first_wide=100
case $variant in
huffing | forced)
    stages="5:6000:200"
    set -- --slips 5 --turns 60
    ;;
forward)
    stages="6:15000:200 4:40000:300 4:60000:600 2:100000:700 2:140000:900"
    first_wide=15
    set -- --slips 4
    ;;
codecup)
    stages="4:4000:300 4:8000:300 4:14000:500 4:28000:500 1:60000:600"
    set -- --slips 3 --turns 150
    ;;
sholo-guti)
    stages="4:3000:250 4:5000:400"
    odds=300:2000
    set -- --slips 3 --turns 120
    ;;
*)
    stages="4:3000:200"
    odds=300:2000
    set -- --slips 5 --turns 60
    ;;
esac

# Runs `train` from the weights of the generation before.
from_parent() {
    if [ "$generation" -eq 1 ]; then
        "$engine" train "$@" --seed 1 --blank
    else
        "$engine" train "$@" --seed "$generation" --weights "$variant-$((generation - 1)).weights"
    fi
}

fit_to_last_four() {
    set --
    for recent in $(seq "$generation" | tail -n 4); do set -- "$@" "$variant-$recent.games"; done
    for book in "$books"/*_"$variant"*; do
        [ ! -e "$book" ] || set -- "$@" --exclude "$book"
    done
    [ "$generation" -lt "$first_wide" ] || set -- "$@" --wide
    from_parent fit "$@" --epochs 6 --out "$variant-$generation.weights"
}

generation=0
for stage in $stages; do
    size=${stage#*:}
    for _ in $(seq "${stage%%:*}"); do
        generation=$((generation + 1))
        [ ! -e "$variant-$generation.weights" ] || continue
        from_parent play --variant "$variant" --games "${size%:*}" --nodes "${size#*:}" "$@" \
            --out "$variant-$generation.games" --resume
        fit_to_last_four
    done
done

cp "$variant-$generation.weights" "$variant.weights"
"$engine" train play --variant "$variant" --weights "$variant.weights" --games "${odds%:*}" --nodes "${odds#*:}" \
    --seed $((100 + generation)) --out "$variant-$generation-odds.games" --resume
"$engine" train calibrate "$variant-$generation-odds.games" --weights "$variant.weights"
