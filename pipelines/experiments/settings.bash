# The experiments' settings. Any of them can be given on make's command line; otherwise its first value here holds.
set -a

case ${SCALE:-paper} in
paper) ;;
full) # All of each data set. BERT keeps its sample, as it needs a pass for every prefix.
	: "${TRAINING_WORDS=all}"
	: "${TEST_LINES=all}"
	: "${GPT2_WORDS=all}"
	: "${TRAINING_PAIRS=all}"
	: "${TEST_PAIRS=all}"
	: "${REVIEWS=1000 2000 3000 4000 5000 568454}"
	;;
tiny) # Every recipe in seconds, to see that it runs. The figures mean nothing.
	small='--embedding 8 --hidden 8'
	: "${TRAINING_WORDS=500}"
	: "${TEST_LINES=8}"
	: "${LINE_WORDS=12}"
	: "${NEW_WORDS=6}"
	: "${EPOCHS=1}"
	: "${PAPER_OPTIONS=$small}"
	: "${ATTENTION_UNITS=4}"
	: "${DEFAULT_OPTIONS=$small --epochs 2}"
	: "${BILM_OPTIONS=$small --spelling 8 --epochs 1}"
	: "${TRIALS=4}"
	: "${TRIAL_EPOCHS=1}"
	: "${SEARCH=lr=2e-3:2e-2:log kernel=2,3}"
	: "${SAMPLE_LINES=3}"
	: "${BERT_WORDS=50}"
	: "${BERT_OPTIONS=--epochs 1 --freeze 1}"
	: "${GPT2_WORDS=50}"
	: "${GPT2_OPTIONS=$BERT_OPTIONS}"
	: "${TRAINING_PAIRS=40}"
	: "${TEST_PAIRS=20}"
	: "${PAIR_OPTIONS=$small --epochs 1 --min-count 2}"
	: "${STUDENT_OPTIONS=$PAIR_OPTIONS}"
	: "${REVIEWS=30 50}"
	: "${REVIEW_EPOCHS=1 2}"
	: "${SUMMARISER_OPTIONS=$small}"
	;;
*)
	echo 'SCALE must be paper, full or tiny' >&2
	exit 2
	;;
esac

: "${SEED=1}"

# A model depends on the number of workers, so its command and its record name that. It does not depend on the hosts.
: "${WORKERS=1}"
if [[ ${HOSTS:-} ]]; then
	TRAINER="train-on-hosts.sh $WORKERS"
else
	# shellcheck disable=SC2034 # the recipes use it
	TRAINER="train --workers $WORKERS"
fi

# The first paper.
: "${TRAINING_WORDS=60000}"
: "${TEST_LINES=400}"
: "${LINE_WORDS=59}"
: "${NEW_WORDS=16}"
: "${VOCABULARY=--min-count 2 --vocab-size 10622}"
: "${LANGUAGE_MODELS=kneser-ney rnn lstm bilstm bilstm-attention canblwo canblwo-bilm canblwo-default canblwo-tuned}"
: "${EPOCHS=20}"
: "${STOPPING=--patience 2 --keep best}"
: "${PAPER_OPTIONS=--lr 0.003}"
: "${ATTENTION_UNITS=64}"
: "${DEFAULT_OPTIONS=}"
: "${BILM_OPTIONS=--epochs 4}"
: "${TRIALS=16}"
: "${TRIAL_EPOCHS=2}"
: "${SEARCH=lr=1e-3:2e-2:log dropout=0:0.7 input-dropout=0:0.8 weight-decay=0.01:1:log}"
: "${WOA_OPTIONS=}"

# Its pretrained models.
: "${PRETRAINED=bert gpt2}"
: "${SAMPLE_LINES=30}"
: "${BERT_WORDS=1000}"
: "${BERT_SEEN_LINES=10}"
: "${BERT_OPTIONS=--epochs 1 --freeze 8 --batch 2 --lr 0.0003}"
: "${GPT2_WORDS=10000}"
: "${GPT2_SEEN_LINES=50}"
: "${GPT2_OPTIONS=--epochs 1 --freeze 8 --batch 4 --lr 0.0003}"

# Source to target.
: "${TRAINING_PAIRS=10000}"
: "${TEST_PAIRS=2000}"
: "${PAIR_OPTIONS=}"

# Distillation.
: "${TEACHER=bart-large-cnn}"
: "${TEACHER_OPTIONS=}"
: "${STUDENT_OPTIONS=}"

# The second paper.
: "${REVIEWS=1000 2000 3000 4000 5000}"
: "${REVIEW_EPOCHS=10 20 30}"
: "${SUMMARISER_OPTIONS=--embedding 64 --hidden 128 --vocab-size 3000}"
: "${REMEDY=--dropout 0.3 --input-dropout 0.3 --weight-decay 0.001 --hold-out 0.1 --patience 3 --keep best}"

set +a
