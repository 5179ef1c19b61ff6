# The first paper's comparison of language models, on a recipe's all-train.txt and all-test.txt.
# shellcheck disable=SC2153 # the names in capitals are settings

compare_language_models() {
	split_text
	each language_model "$LANGUAGE_MODELS $PRETRAINED"
	language_tables
	language_section
}

# one_language_model RUN
one_language_model() {
	split_text
	language_model "$1"
	if [[ -e $1.log ]]; then
		plot_losses "$1"
		show_run "$1" "$1.svg"
	else
		show_run "$1"
	fi
}

# No line is in two of train.txt, valid.txt and test.txt. Models are also scored on seen.txt, which is from the
# training text, and on sample.txt, the few test lines that BERT can afford.
split_text() {
	stage test.txt all-test.txt "
		cut -d ' ' -f 1-$LINE_WORDS all-test.txt | without.sh /dev/null >tmp.txt
		spread.sh $TEST_LINES lines tmp.txt >test.txt"
	stage train.txt all-train.txt all-test.txt "
		cut -d ' ' -f 1-$LINE_WORDS all-test.txt >tmp.test
		cut -d ' ' -f 1-$LINE_WORDS all-train.txt | without.sh tmp.test >tmp.all
		spread.sh $TRAINING_WORDS words tmp.all >tmp.txt
		hold-out.sh 20 tmp.txt train.txt valid.txt"
	stage seen.txt train.txt "spread.sh $TEST_LINES lines train.txt >seen.txt"
	stage sample.txt test.txt "spread.sh $SAMPLE_LINES lines test.txt >sample.txt"
	stage train.tensors train.txt 'embed train.txt >train.tensors'
	stage valid.tensors valid.txt 'embed valid.txt >valid.tensors'
}

# language_model RUN: trains and scores one model, and makes its row, RUN.tsv.
# RUN is a model's name, or NAME-eN for that model with N epochs, all of which the paper's forms then run.
language_model() {
	local run=$1 name=$1 epochs='' stopping="--epochs $EPOCHS $STOPPING"
	if [[ $run =~ ^(.+)-e([0-9]+)$ && $run != kneser-ney-* ]]; then
		name=${BASH_REMATCH[1]} epochs="--epochs ${BASH_REMATCH[2]}" stopping=''
	fi
	local paper="--preset paper $stopping $PAPER_OPTIONS $VOCABULARY $epochs"
	local ours="-m canblwo $DEFAULT_OPTIONS $VOCABULARY"

	# A model may change these: the texts that it learns from and is scored on, and what scoring it needs.
	local learnt=train seen=seen test=test embedder=() recut=''
	case $name in
	kneser-ney)
		stage "$run.model" train.txt "kneser-ney.sh train.txt $VOCABULARY >$run.model"
		;;
	rnn | lstm | bilstm | canblwo)
		train_network "$run" tensors "-m $name $paper"
		;;
	bilstm-attention)
		train_network "$run" tensors "-m $name $paper --hidden $ATTENTION_UNITS --backward $ATTENTION_UNITS"
		;;
	canblwo-bilm)
		stage text.bilm train.tensors "$TRAINER -m bilm $BILM_OPTIONS --seed $SEED -o text.bilm train.tensors >/dev/null"
		stage train.vectors train.txt text.bilm 'embed --model text.bilm train.txt >train.vectors'
		stage valid.vectors valid.txt text.bilm 'embed --model text.bilm valid.txt >valid.vectors'
		train_network "$run" vectors "-m canblwo $paper"
		embedder=(text.bilm)
		;;
	canblwo-default)
		train_network "$run" tensors "$ours${epochs:+ $epochs}"
		;;
	canblwo-tuned)
		train_network canblwo-default tensors "$ours"
		tune "$ours" canblwo-default.model
		train_network "$run" tensors "$ours $(<tuning.best) $epochs"
		;;
	gpt2)
		link_to gpt2 download.sh gpt2
		fine_tune "$run" gpt2 "$GPT2_WORDS" "$GPT2_SEEN_LINES" "$GPT2_OPTIONS $epochs"
		learnt=gpt2-train seen=gpt2-seen recut=recut.sh
		;;
	bert)
		link_to bert download.sh bert-base-uncased
		fine_tune "$run" bert "$BERT_WORDS" "$BERT_SEEN_LINES" "$BERT_OPTIONS $epochs"
		learnt=bert-train seen=bert-seen test=sample recut='recut.sh --join'
		;;
	*)
		echo "there is no model named $run" >&2
		return 2
		;;
	esac

	local text
	for text in $test $seen sample; do
		score_language_model "$run" "$text" "$recut" "${embedder[@]}"
	done

	local about columns=(model epochs words {test,training,sample}_{lines,accuracy,loss,perplexity,bleu{2,3,4},meteor,rougeL,cider-d})
	about="words $(awk '{ words += NF } END { print words }' $learnt.txt)"
	[[ ! -e $run.log ]] || about+=" epochs $(tail -n 1 "$run.log" | cut -f 1)"
	stage "$run.tsv" "$run".{$test,$seen,sample}.scores "
		row.sh $run $about </dev/null >tmp.about
		table.sh '${columns[*]}' tmp.about test_:$run.$test.scores training_:$run.$seen.scores sample_:$run.sample.scores >$run.tsv"
}

# train_network RUN tensors|vectors OPTIONS
train_network() {
	stage "$1.model" {train,valid}."$2" "$TRAINER $3 --valid valid.$2 --seed $SEED -o $1.model train.$2 >$1.log"
}

# tune OPTIONS MODEL: searches the ranges of SEARCH, and leaves the best trial's options in tuning.best.
# Trials start at TRIAL_EPOCHS, and good ones are promoted up to the epochs of MODEL, which OPTIONS alone have made. Unless
# WOA_OPTIONS is given, the first trial has that model's settings, so tuning cannot raise the validation loss.
tune() {
	local range ranges name search='' starts='' tried='' budget='' hosts='' epochs
	stage tuning.defaults "$2" "embed --dump $2 | awk -F '\t' '\$1 == \"setting\" { print \$2 \"=\" \$NF }' >tuning.defaults"
	read -r -a ranges <<<"$SEARCH"
	for range in "${ranges[@]}"; do
		name=${range%%=*}
		search+=" -p $range" tried+=" --$name {$name}" starts+=$(sed -n "/^$name=/s/^/ --start /p" tuning.defaults)
	done
	epochs=$(sed -n 's/^epochs=//p' tuning.defaults)
	if ((TRIAL_EPOCHS < epochs)); then
		budget=" --budget epochs=$TRIAL_EPOCHS:$epochs" tried+=' --epochs {epochs}'
	fi
	[[ -z ${SSHLOGIN-} ]] || hosts="--sshlogin '$SSHLOGIN' --transfer train.tensors --transfer valid.tensors"
	stage tuning.best {train,valid}.tensors "
		woa$search$budget ${WOA_OPTIONS:-${starts# }} $hosts --trials $TRIALS --seed $SEED --log tuning.jsonl --best -- \\
			train $1 --valid valid.tensors$tried --seed $SEED -o /dev/null train.tensors >tuning.best"
}

# fine_tune RUN FOLDER WORDS SEEN-LINES OPTIONS: a pretrained model learns from a sample of the training text.
fine_tune() {
	stage "$2-train.txt" train.txt "spread.sh $3 words train.txt >$2-train.txt"
	stage "$2-seen.txt" "$2-train.txt" "spread.sh $4 lines $2-train.txt >$2-seen.txt"
	stage "$1.model" "$2-train.txt" "$2" "embed $2-train.txt | $TRAINER --init $2 $5 --seed $SEED -o $1.model >$1.log"
}

# score_language_model RUN TEXT RECUT [EMBEDDER]: how well the model predicts TEXT.txt, and how well it continues each
# line from its first three words, by plain greedy decoding. BERT and GPT-2 count pieces, which outnumber words, and
# space them in their own ways, so the command RECUT cuts what they write into words like the references'.
score_language_model() {
	local run=$1 text=$2 recut=${3:+"$3 train.txt $2.txt | "} embedder=("${@:4}")
	stage "$text.prompts" "$text.txt" "
		cut -d ' ' -f 1-$((3 + NEW_WORDS)) $text.txt | sed -En 's/^([^ ]+ [^ ]+ [^ ]+) /\1\t/p' >$text.prompts"
	stage "$run.$text.written" "$run.model" "$text.prompts" "${embedder[@]}" "
		gen $run.model --verbatim --no-prompt --no-repeat 0 --max-tokens $((NEW_WORDS * 3 / 2)) $text.prompts >$run.$text.written"
	stage "$run.$text.continued" "$run.$text.written" "$text".{prompts,txt} train.txt "
		cut -f 1 $run.$text.written | ${recut}cut -d ' ' -f 1-$NEW_WORDS | paste - <(cut -f 2 $text.prompts) >$run.$text.continued"
	stage "$run.$text.scores" "$run.model" "$text.txt" "$run.$text.continued" "${embedder[@]}" "
		score --model $run.model -m word-accuracy,word-loss,word-perplexity --precision 16 --digits 4 $text.txt >tmp.scores
		score -m bleu2,bleu3,bleu4,meteor,rougeL,cider-d --digits 4 <$run.$text.continued >>tmp.scores
		row.sh $run lines $(wc -l <"$text.txt") <tmp.scores >$run.$text.scores"
}

# models.tsv has every figure beside the paper's, and the report's tables are parts of it.
language_tables() {
	local runs measures=(lines accuracy loss perplexity) overlap=(bleu{2,3,4} meteor rougeL cider-d)
	read -r -a runs <<<"$LANGUAGE_MODELS $PRETRAINED"
	local rows=("${runs[@]/%/.tsv}") outputs=("${runs[@]/%/.sample.continued}")
	local test_prediction=${measures[*]/#/test_} test_overlap=${overlap[*]/#/test_}
	local training_prediction=${measures[*]/#/training_} training_overlap=${overlap[*]/#/training_}
	local on_sample="${measures[*]/#/sample_} ${overlap[*]/#/sample_}" paper_overlap=${overlap[*]/#/paper_}
	local ours="$test_prediction $test_overlap $training_prediction $training_overlap $on_sample"

	stage models.tsv "${rows[@]}" "
		published.sh published-language.tsv $SET ${runs[*]} >tmp.paper
		table.sh 'model epochs words $ours paper_accuracy paper_loss $paper_overlap' ${rows[*]} paper_:tmp.paper >models.tsv"
	stage prediction.tsv models.tsv "
		table.sh 'model epochs words $test_prediction $training_prediction paper_accuracy paper_loss' models.tsv >prediction.tsv"
	stage continuation.tsv models.tsv "
		table.sh 'model $test_overlap $training_overlap $paper_overlap' models.tsv >continuation.tsv"
	stage on-sample.tsv models.tsv "table.sh 'model $on_sample' models.tsv >on-sample.tsv"
	stage ceiling.tsv train.txt "
		ceiling.sh train.txt | row.sh $SET | table.sh 'set ceiling given-first-word' - >ceiling.tsv"
	stage continuations.tsv sample.prompts "${outputs[@]}" "samples.sh sample.prompts ${outputs[*]} >continuations.tsv"
}

language_section() {
	local models=" $LANGUAGE_MODELS " figures=(accuracy.svg cloud.svg bleu.svg overlap.svg)
	stage accuracy.svg models.tsv "
		table.sh 'model test_accuracy training_accuracy paper_accuracy' models.tsv |
			plot.sh bars 'Next-word accuracy on $SET' >accuracy.svg"
	stage cloud.svg train.txt '
		tok --from text --style space --stop-words english train.txt | ngram -n 1 --sort | plot-cloud.sh >cloud.svg'
	stage bleu.svg models.tsv "
		table.sh 'model test_bleu2 test_bleu3 test_bleu4' models.tsv | plot.sh bars 'BLEU on $SET' >bleu.svg"
	stage overlap.svg models.tsv "
		table.sh 'model test_meteor test_rougeL test_cider-d' models.tsv |
			plot.sh bars 'METEOR, ROUGE-L and CIDEr-D on $SET' >overlap.svg"
	if [[ $models == *' canblwo '* ]]; then
		plot_losses canblwo
		figures+=(canblwo.svg)
	fi
	if [[ $models == *' canblwo-default '* ]]; then
		plot_losses canblwo-default
		stage attention.svg canblwo-default.model sample.prompts '
			gen canblwo-default.model --verbatim --min-tokens 12 --max-tokens 20 --attention tmp.attention sample.prompts >/dev/null
			plot-attention.sh tmp.attention >attention.svg'
		figures+=(canblwo-default.svg attention.svg)
	fi
	if [[ $models == *' canblwo-tuned '* ]]; then
		stage tuning.svg tuning.jsonl "plot-log.sh tuning.jsonl '$SET: the search' >tuning.svg"
		figures+=(tuning.svg)
	fi
	section language.html 'language models' {ceiling,prediction,continuation,on-sample}.tsv "${figures[@]}" continuations.tsv
}
