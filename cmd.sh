# shellcheck shell=bash
# Where jobs run. Kaldi's run.pl, slurm.pl and queue.pl work here too.

# For Slurm, edit conf/slurm.conf and use:  job="slu job --config $SLU_ROOT/conf/slurm.conf"
job="slu job"

export train_cmd="$job --mem 4G"
export cuda_cmd="$job --mem 8G"
export decode_cmd="$job --mem 4G"
