# A UCI engine that knows one turn and ignores `stop`. Each run adds its process id to `pids`.
# While a file `crash` or `hang` exists, a search does that instead.
# Each line of a file `replies`, such as `c2c3 score cp 9 pv c4c2`, teaches it the answer to a turn.
echo $$ >> pids
while read -r command rest; do
    case $command in
        uci) printf 'id name <b>Stub</b>\nuciok\n' ;;
        isready) echo readyok ;;
        quit) exit ;;
        position) last=${rest##* } ;;
        go)
            [ -e crash ] && exit 3
            [ -e hang ] && hung=yes || hung=
            if [ -e replies ] && reply=$(grep "^$last " replies); then
                printf 'info depth 1 %s\nbestmove %s\n' "${reply#* }" "${reply##* }"
                continue
            fi
            echo 'info depth 1 score cp 7 pv c2c3 c4c2 <i>1</i>'
            [ -n "$hung" ] && exec sleep 600
            echo 'bestmove c2c3'
            ;;
    esac
done
