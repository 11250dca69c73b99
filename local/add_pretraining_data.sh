#!/usr/bin/env bash
# Usage: add_pretraining_data.sh SPEECH_DIR DATA_ROOT
#
# Adds the sets pretrain and pretrain_valid, from AISHELL-1 or a Kaldi data directory.
set -euo pipefail

speech=$1 data=$2

if [[ ! -d $speech ]]; then
  echo "Give --pretrain the absolute path of AISHELL-1 (https://www.openslr.org/33/)," >&2
  echo "or of a Kaldi data directory with wav.scp and text." >&2
  exit 1
fi
format=kaldi
[[ -d $speech/transcript || -d $speech/data_aishell ]] && format=aishell

slu prepare $format "$speech" "$data/.pretrain"
mv "$data/.pretrain/train" "$data/pretrain"
mv "$data/.pretrain/valid" "$data/pretrain_valid"
rm -r "$data/.pretrain"
