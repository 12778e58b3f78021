# A UCI engine that knows one turn and ignores `stop`. Each run adds its process id to `pids`.
# While a file `crash` or `hang` exists, a search does that instead.
echo $$ >> pids
while read -r command _; do
    case $command in
        uci) printf 'id name <b>Stub</b>\nuciok\n' ;;
        isready) echo readyok ;;
        quit) exit ;;
        go)
            [ -e crash ] && exit 3
            [ -e hang ] && hung=yes || hung=
            echo 'info depth 1 score cp 7 pv c2c3 c4c2 <i>1</i>'
            [ -n "$hung" ] && exec sleep 600
            echo 'bestmove c2c3'
            ;;
    esac
done
