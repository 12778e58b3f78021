#!/bin/sh
# Runs match.sbatch on a private one-node Slurm, kills a task midway, requeues it, and compares the
# merged shards with the same match played in one piece.
#
#   apt-get install slurmctld slurmd slurm-client munge
#   scripts/check-slurm.sh target/release/alquerque-engine    # as root, which slurmd needs
set -eu

ALQUERQUE_ENGINE=$(realpath "${1:?name the alquerque-engine binary}")
script=$(realpath "$(dirname "$0")/match.sbatch")
work=$(mktemp -d)
SLURM_CONF=$work/slurm.conf
export ALQUERQUE_ENGINE SLURM_CONF
daemons=
job=

clean_up() {
    [ -z "$job" ] || scancel --quiet "$job" || true
    for daemon in $daemons; do kill "$daemon" || true; done
    wait
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' INT TERM

wait_until() {
    for _ in $(seq 1500); do
        if "$@"; then return; fi
        sleep 0.2
    done
    tail -n 20 ./*.log ./*.out >&2
    echo "never happened: $*" >&2
    exit 1
}
games() { grep -c '^\[Event ' games/shard-2.pgn; }
has_begun() { [ -f games/shard-2.pgn ] && [ "$(games)" -ge 5 ]; }
is_up() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
has_left() { queue=$(squeue --noheader --jobs="$1") && [ -z "$queue" ]; }

cd "$work"
chmod 755 .
cat >slurm.conf <<EOF
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=2
PartitionName=all Nodes=node Default=YES
EOF
mkdir state spool
mungekey --create --keyfile=munge.key
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munged.log 2>&1 &
daemons=$!
wait_until test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons="$! $daemons"
slurmd -D -N node >slurmd.log 2>&1 &
daemons="$! $daemons"
wait_until is_up

set -- --variant forced --games 300 --nodes 5000 --option Hash=1 \
    --engine "$ALQUERQUE_ENGINE" --name 'more nodes' \
    --engine "$ALQUERQUE_ENGINE" --name 'fewer nodes' --limit nodes=1000
job=$(sbatch --parsable --array=1-3 "$script" games "$@")
wait_until has_begun
scancel --batch --signal=KILL "${job}_2"
wait_until has_left "${job}_2"
echo "Shard 2 was killed after $(games) games."
"$ALQUERQUE_ENGINE" report games/*.pgn | grep '^Missing: .* shard 2/3'

scontrol requeue "${job}_2"
wait_until has_left "$job"
"$ALQUERQUE_ENGINE" report games/*.pgn >merged.txt
"$ALQUERQUE_ENGINE" match "$@" --concurrency 2 >whole.txt 2>whole.log
diff merged.txt whole.txt
cat merged.txt
echo 'The merged shards equal one run.'
