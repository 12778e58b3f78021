#!/bin/sh
#SBATCH --job-name=alquerque-match
#SBATCH --requeue
#SBATCH --open-mode=append
#
# Plays one shard of a match in each task of a Slurm job array:
#
#   sbatch --array=1-8 --cpus-per-task=4 scripts/match.sbatch FOLDER [MATCH ARGUMENTS...]
#   alquerque-engine report FOLDER/*.pgn
#
# or, if the first argument after the folder is `train`, one shard of self-play:
#
#   sbatch --array=1-8 --cpus-per-task=4 scripts/match.sbatch FOLDER train [TRAIN PLAY ARGUMENTS...]
#   alquerque-engine train fit FOLDER/*.games --out new.weights
#
# A task that is requeued or submitted again carries on where it stopped.
# ALQUERQUE_ENGINE names the program, if it is not on the PATH.
# SHARDS gives the number of shards, if the array holds only some of them.
set -eu

folder=${1:?name a folder for the games}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
cpus=${SLURM_CPUS_PER_TASK:-1}

if [ "${1-}" = train ]; then
    shift
    set -- train play "$@" --threads "$cpus" --out "$folder/shard-$shard.games"
else
    set -- match "$@" --concurrency "$cpus" --pgn "$folder/shard-$shard.pgn"
fi
mkdir -p -- "$folder"
exec "${ALQUERQUE_ENGINE:-alquerque-engine}" "$@" --shard "$shard/$shards" --resume
