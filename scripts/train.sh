#!/bin/sh
# Makes a rule set's built-in weights from nothing, in the current folder. Run it again to go on
# after an interruption. The result is VARIANT.weights; docs/training.md explains the steps.
#
#   scripts/train.sh VARIANT [TABLES]
#
# TABLES is the folder in which a rule set that tables teach has them, or gets them built.
set -eu

variant=${1:?name the rule set}
tables=${2:-tables}
engine=${ALQUERQUE_ENGINE:-alquerque-engine}
books=$(dirname "$0")/../books

# A stage is GENERATIONS:GAMES:NODES. Those of `self_taught` learn from their own games, and then those
# of `table_taught` from tables of `men`. The network is wide from the generation `first_wide`.
# The odds are fitted to GAMES:NODES.
self_taught=
table_taught=
men=24
first_wide=100
odds=300:2000
epochs=16
case $variant in
huffing | forced)
    table_taught="1:3000:100 1:10000:200 1:100000:200"
    first_wide=1
    odds=1000:3000
    set -- --slips 8 --turns 50
    ;;
forward)
    self_taught="6:15000:200 4:40000:300 4:60000:600 2:100000:700 2:140000:900"
    first_wide=15
    odds=2000:3000
    set -- --slips 4
    ;;
codecup)
    self_taught="4:4000:300 4:8000:300 4:14000:500 4:28000:500 1:60000:600"
    odds=2000:3000
    set -- --slips 3 --turns 150
    ;;
sholo-guti)
    self_taught="4:3000:250 6:7000:300 3:20000:300"
    first_wide=8
    set -- --slips 3 --turns 160
    ;;
peralikatuma)
    self_taught="4:3000:250 5:7000:300"
    set -- --slips 3 --turns 160
    ;;
bagh-chal)
    table_taught="1:2000:100 1:6000:100 1:60000:150"
    first_wide=1
    set -- --slips 4 --turns 54
    ;;
catch-the-hare | adugo | aadu-puli-attam)
    table_taught="1:1500:100 1:3000:100 1:10000:150"
    first_wide=1
    set -- --slips 6 --turns 80
    ;;
optional)
    table_taught="1:3000:100 1:10000:200 1:50000:200"
    first_wide=1
    odds=1000:2000
    set -- --slips 8 --turns 80
    ;;
felli | lau-kata-kati | dash-guti | pretwa)
    table_taught="1:2000:100 1:16000:150"
    [ "$variant" != felli ] || epochs=200
    set -- --slips 8 --turns 50
    ;;
awithlaknannai)
    self_taught="3:3000:200"
    table_taught="1:4000:150 1:16000:150"
    men=10
    set -- --slips 8 --turns 60
    ;;
*)
    self_taught="4:3000:200"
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

# To the last four generations that have the same teacher.
fit() {
    for recent in $(seq "$first" "$generation" | tail -n 4); do set -- "$@" "$variant-$recent.games"; done
    for book in "$books"/*_"$variant"*; do
        [ ! -e "$book" ] || set -- "$@" --exclude "$book"
    done
    [ "$generation" -lt "$first_wide" ] || set -- "$@" --wide
    from_parent fit "$@" --out "$variant-$generation.weights"
}

# Takes the teacher, its stages, and the flags for playing.
learn_from() {
    teacher=$1 stages=$2 first=$((generation + 1))
    shift 2
    for stage in $stages; do
        size=${stage#*:}
        for _ in $(seq "${stage%%:*}"); do
            generation=$((generation + 1))
            [ ! -e "$variant-$generation.weights" ] || continue
            from_parent play --variant "$variant" --games "${size%:*}" --nodes "${size#*:}" "$@" \
                --out "$variant-$generation.games" --resume
            if [ "$teacher" = tables ]; then
                "$engine" tables build --variant "$variant" --men "$men" --dir "$tables"
                fit --epochs "$epochs" --dir "$tables"
            else
                fit --epochs 6
            fi
        done
    done
}

generation=0
learn_from itself "$self_taught" "$@"
learn_from tables "$table_taught" "$@"

cp "$variant-$generation.weights" "$variant.weights"
"$engine" train play --variant "$variant" --weights "$variant.weights" --games "${odds%:*}" --nodes "${odds#*:}" \
    --seed $((100 + generation)) --out "$variant-$generation-odds.games" --resume
"$engine" train calibrate "$variant-$generation-odds.games" --weights "$variant.weights"
