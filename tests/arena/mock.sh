#!/bin/sh
# An engine with one fault: mock.sh FAULT [LOG]. It appends its pid and all it hears to LOG.
fault=$1
log=${2:-/dev/null}
echo "pid $$" >>"$log"

think() {
    case $fault in
    illegal) echo 'bestmove a1a1' ;;
    crash) echo 'out of cheese' >&2 && exit 3 ;;
    lines) yes 'info string ha' ;;
    endless) tr '\0' a </dev/zero ;;
    hang)
        trap '' HUP INT TERM
        sleep 600 &
        echo "pid $!" >>"$log"
        echo thinking >>"$log"
        wait
        ;;
    esac
}

while read -r line; do
    printf '%s\n' "$line" >>"$log"
    case $line in
    ugi)
        echo 'id name mock'
        echo 'option name Variant type combo default huffing var huffing var forced'
        echo 'option name TablePath type string default /tables'
        echo ugiok
        ;;
    isready) echo readyok ;;
    go*) think ;;
    quit) exit ;;
    esac
done
