/* A word is cut into the fewest pieces, the longest first among equals, so the pieces alone define the tokenizer. */
#include "token/piece_tokenizer.h"

#include "io/reader.h"
#include "token/features.h"

static const char *const mark_names[MARK_NONE] = {"<Cap>", "<CAPS>"};

typedef struct {
	Tokenizer base;
	Vocab pieces;
	Id marks[MARK_NONE]; /* ID_UNK if it has none */
	/* A trie: each start of a piece's text, in which a space stands for WORD_START, and its id or ID_NONE. */
	Table prefixes;
	IdList prefix_ids;
} PieceTokenizer;

/* The best way to cut a text from one of its bytes on. */
typedef struct {
	Id id;
	uint32_t bytes; /* of that first piece */
	size_t pieces;
} Cut;

typedef ARRAY(Cut) Cuts;

static void add_marked(Buffer *out, Span lower, CaseMark mark)
{
	if (mark == MARK_NONE)
		buffer_add(out, lower);
	else if (mark == MARK_CAPITAL)
		unicode_capitalise(out, lower);
	for (size_t at = 0, end = 0; mark == MARK_ALL_CAPITALS && at < lower.size; at = end) {
		unicode_next(lower, &end);
		unicode_capitalise(out, span_range(lower, at, end));
	}
}

CaseMark piece_fold_case(Span word, Buffer *lower)
{
	Buffer marked = {0};
	CaseMark mark = MARK_CAPITAL;

	lower->count = 0;
	for (size_t at = 0; at < word.size;)
		unicode_put(lower, unicode_to_lower(unicode_next(word, &at)));
	if (span_equal(word, buffer_span(lower)))
		return MARK_NONE;
	for (; mark < MARK_NONE; mark++, marked.count = 0) {
		add_marked(&marked, buffer_span(lower), mark);
		if (span_equal(word, buffer_span(&marked)))
			break;
	}
	free(marked.at);
	return mark;
}

static bool is_byte(Id id)
{
	return id >= ID_FIRST_BYTE && id < ID_BARE_START;
}

static CaseMark mark_of(const PieceTokenizer *t, Id id)
{
	CaseMark mark = MARK_CAPITAL;

	while (mark < MARK_NONE && (id == ID_UNK || id != t->marks[mark]))
		mark++;
	return mark;
}

static bool starts_word(const PieceTokenizer *t, Id id)
{
	return id < ID_FIRST_BYTE || span_starts(vocab_word(&t->pieces, id), WORD_START);
}

/* Appends what an id stands for, with a space if it starts a word. */
static void add_text(const PieceTokenizer *t, Id id, Buffer *text)
{
	const Span piece = vocab_word(&t->pieces, id);

	if (starts_word(t, id))
		buffer_put(text, ' ');
	if (is_byte(id))
		buffer_put(text, (char)(id - ID_FIRST_BYTE));
	else
		buffer_add(text, span_skip(piece, span_starts(piece, WORD_START) ? strlen(WORD_START) : 0));
}

/* Fills `cuts` for a space and the word, by dynamic programming from the end, and returns the number of pieces. */
static size_t cut(const PieceTokenizer *t, Span word, Buffer *scratch, Cuts *cuts)
{
	scratch->count = 0;
	buffer_put(scratch, ' ');
	buffer_add(scratch, word);
	const Span text = buffer_span(scratch);
	const uint32_t whole = table_find(&t->prefixes, text);

	ARRAY_RESERVE(*cuts, text.size + 1);
	cuts->at[text.size] = (Cut){0};
	if (whole != TABLE_ABSENT && t->prefix_ids.at[whole] != ID_NONE) {
		cuts->at[0] = (Cut){.id = t->prefix_ids.at[whole], .bytes = (uint32_t)text.size, .pieces = 1};
		return 1;
	}
	for (size_t at = text.size; at--;) {
		Cut best = {.id = ID_FIRST_BYTE + (unsigned char)text.data[at],
		            .bytes = 1,
		            .pieces = cuts->at[at + 1].pieces + 1};

		for (size_t end = at; end < text.size && (text.data[at] & 0xc0) != 0x80;) {
			unicode_next(text, &end);
			const uint32_t prefix = table_find(&t->prefixes, span_range(text, at, end));

			if (prefix == TABLE_ABSENT)
				break;
			if (t->prefix_ids.at[prefix] != ID_NONE && cuts->at[end].pieces < best.pieces)
				best = (Cut){.id = t->prefix_ids.at[prefix],
				             .bytes = (uint32_t)(end - at),
				             .pieces = cuts->at[end].pieces + 1};
		}
		cuts->at[at] = best;
	}
	return cuts->at[0].pieces;
}

/* A word keeps its capitals only if it is a piece as it stands, or takes more pieces without them. */
static void encode(const Tokenizer *base, Span text, Encoding *e)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;
	Cuts written = {0}, folded = {0};
	Buffer lower = {0};

	for (Span token; span_token(&text, &token);) {
		const Span word = bare_word(token);
		const int number = (int)e->ids.count;
		const size_t pieces = cut(t, word, &e->scratch, &written);
		const CaseMark mark = pieces > 1 ? piece_fold_case(word, &lower) : MARK_NONE;
		const bool folds = mark != MARK_NONE && t->marks[mark] != ID_UNK &&
		                   cut(t, buffer_span(&lower), &e->scratch, &folded) <= pieces;

		if (folds)
			encoding_add(e, t->marks[mark], span_of(mark_names[mark]), number);
		for (const Cut *c = folds ? folded.at : written.at; c->pieces; c += c->bytes)
			encoding_add(e, c->id, vocab_word(&t->pieces, c->id), number);
	}
	free(written.at);
	free(folded.at);
	free(lower.at);
}

/* Appends a word, or the rest of one, without any bytes that make no character. */
static void finish_word(Buffer *word, CaseMark mark, Buffer *text)
{
	size_t kept = 0;

	for (size_t at = 0; at < word->count; at++) {
		const size_t valid = utf8_valid_prefix(span_skip(buffer_span(word), at));

		memmove(word->at + kept, word->at + at, valid);
		kept += valid;
		at += valid;
	}
	const bool gap = kept && word->at[0] == ' ';

	if (gap && kept > 1)
		buffer_put(text, ' ');
	add_marked(text, span_range(buffer_span(word), gap, kept), mark);
	word->count = 0;
}

static void decode(const Tokenizer *base, const Id *ids, size_t count, const Encoding *source, Buffer *text)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;
	CaseMark mark = MARK_NONE;
	Buffer word = {0};

	(void)source;
	for (size_t i = 0; i < count; i++) {
		if (starts_word(t, ids[i])) {
			finish_word(&word, mark, text);
			mark = i ? mark_of(t, ids[i - 1]) : MARK_NONE;
		}
		if (mark_of(t, ids[i]) == MARK_NONE)
			add_text(t, ids[i], &word);
	}
	finish_word(&word, mark, text);
	free(word.at);
}

/* How many more bytes the last character of the ids needs. */
static int bytes_owed(const Id *ids, int count)
{
	for (int given = 0; given < MIN(count, 3) && is_byte(ids[count - 1 - given]); given++) {
		const Id byte = ids[count - 1 - given] - ID_FIRST_BYTE;

		if ((byte & 0xc0) != 0x80)
			return byte < 0x80 ? 0 : MAX(0, (byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3) - given);
	}
	return 0;
}

static bool ends_unspaced(const PieceTokenizer *t, const Id *ids, int count)
{
	Buffer text = {0};

	decode(&t->base, ids + MAX(0, count - 4), (size_t)MIN(count, 4), NULL, &text);
	const bool unspaced = unicode_is_unspaced(unicode_before(buffer_span(&text), text.count));

	free(text.at);
	return unspaced;
}

/* Bytes come as whole characters, and a word follows a mark. A prompt ends a word, unless its script has no spaces. */
static void constrain(const Tokenizer *base, const Id *ids, int count, bool is_first, float *p)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;
	const Id first_trailing = ID_FIRST_BYTE + 0x80, after_trailing = ID_FIRST_BYTE + 0xc0;

	if (bytes_owed(ids, count)) {
		memset(p, 0, first_trailing * sizeof *p);
		memset(p + after_trailing, 0, (base->size - after_trailing) * sizeof *p);
		return;
	}
	memset(p + first_trailing, 0, (after_trailing - first_trailing) * sizeof *p);
	const bool after_mark = count && mark_of(t, ids[count - 1]) != MARK_NONE;

	if (after_mark)
		p[ID_EOS] = 0;
	if (after_mark || (is_first && !ends_unspaced(t, ids, count)))
		for (Id id = ID_FIRST_BYTE; id < base->size; id++)
			if (!starts_word(t, id) && (after_mark || mark_of(t, id) == MARK_NONE))
				p[id] = 0;
}

bool piece_continues_word(const Tokenizer *base, Id previous, Id id)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;

	return mark_of(t, previous) != MARK_NONE || (!starts_word(t, id) && mark_of(t, id) == MARK_NONE);
}

static Span token(const Tokenizer *t, Id id)
{
	return vocab_word(t->words, id);
}

static void store(const Tokenizer *t, FrameWriter *w)
{
	vocab_store(t->words, ID_FIRST_PIECE, w, "subwords");
}

static void release(Tokenizer *base)
{
	PieceTokenizer *t = (PieceTokenizer *)base;

	vocab_free(&t->pieces);
	table_free(&t->prefixes);
	free(t->prefix_ids.at);
	free(base->banned_ids.at);
	free(t);
}

Vocab piece_vocab_new(void)
{
	Vocab pieces = {0};

	for (unsigned byte = 0; byte < 256; byte++) {
		char name[sizeof "<0xff>"];

		snprintf(name, sizeof name, "<0x%02x>", byte);
		vocab_add(&pieces, span_of(name));
	}
	vocab_add(&pieces, span_of(WORD_START));
	return pieces;
}

void piece_vocab_add_marks(Vocab *pieces)
{
	for (CaseMark mark = MARK_CAPITAL; mark < MARK_NONE; mark++)
		vocab_add(pieces, span_of(mark_names[mark]));
}

static void index_pieces(PieceTokenizer *t)
{
	Buffer text = {0};

	for (Id id = ID_BARE_START; id < t->base.size; id++, text.count = 0) {
		if (mark_of(t, id) == MARK_NONE)
			add_text(t, id, &text);
		for (size_t end = 0; end < text.count;) {
			unicode_next(buffer_span(&text), &end);
			const uint32_t prefix = table_add(&t->prefixes, (Span){text.at, end});

			if (prefix == t->prefix_ids.count)
				ARRAY_PUSH(t->prefix_ids, ID_NONE);
			if (end == text.count)
				t->prefix_ids.at[prefix] = id;
		}
	}
	free(text.at);
}

Tokenizer *piece_tokenizer_new(Vocab pieces)
{
	PieceTokenizer *t = NEW(PieceTokenizer, 1);

	t->pieces = pieces;
	t->base = (Tokenizer){.encode = encode,
	                      .decode = decode,
	                      .constrain = constrain,
	                      .token = token,
	                      .store = store,
	                      .free = release,
	                      .size = vocab_size(&pieces),
	                      .bos = ID_BOS,
	                      .eos = ID_EOS,
	                      .unk = ID_UNK,
	                      .mask = ID_NONE,
	                      .words = &t->pieces,
	                      .cuts_words = true};
	for (CaseMark mark = MARK_CAPITAL; mark < MARK_NONE; mark++)
		t->marks[mark] = vocab_find(&pieces, span_of(mark_names[mark]));
	index_pieces(t);
	ARRAY_PUSH(t->base.banned_ids, ID_BOS);
	for (Id byte = 0; byte < 256; byte++) /* separators, control characters, and what UTF-8 never has */
		if (byte <= ' ' || byte == 0x7f || byte == 0xc0 || byte == 0xc1 || byte > 0xf4)
			ARRAY_PUSH(t->base.banned_ids, ID_FIRST_BYTE + byte);
	return &t->base;
}

bool piece_is_whole_word(const Tokenizer *t, Span word)
{
	Encoding e = {0};

	encode(t, word, &e);
	const bool is_whole = e.ids.count == 1;

	encoding_free(&e);
	return is_whole;
}

Tokenizer *piece_tokenizer_load(const Frame *f)
{
	Vocab pieces = piece_vocab_new();

	vocab_load(f, "subwords", &pieces);
	for (Id id = ID_FIRST_PIECE; id < vocab_size(&pieces); id++) {
		const Span piece = vocab_word(&pieces, id);

		if (piece.size > MAX_PIECE_BYTES ||
		    memmem(piece.data + 1, piece.size - 1, WORD_START, strlen(WORD_START)))
			frame_fail(f, "damaged: the piece '%.*s' is too long, or spans two words", SPAN_SHOWN(piece));
	}
	return piece_tokenizer_new(pieces);
}
