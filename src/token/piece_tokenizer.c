/* A word is cut into the fewest pieces, the longest first among equals, so the pieces alone define the tokenizer. */
#include "token/piece_tokenizer.h"

#include "io/reader.h"
#include "token/features.h"

enum { RECALLED_PIECES = 1024 /* of a text, whose words join the lexicon */ };

static const char *const mark_names[MARK_SIDES][MARK_NONE] = {{"<Cap>", "<CAPS>"}, {"<+Cap>", "<+CAPS>"}};

typedef struct {
	Tokenizer base;
	Vocab pieces;
	Id marks[MARK_SIDES][MARK_NONE]; /* ID_UNK if it has none */
	/* A trie: each start of a piece's text, in which a space stands for WORD_START, and its id or ID_NONE. */
	Table prefixes;
	IdList prefix_ids;
	PieceLexicon lexicon;
	IdList never_first; /* the pieces that start no word of the lexicon */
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

static CaseMark mark_of(const PieceTokenizer *t, MarkSide side, Id id)
{
	CaseMark mark = MARK_CAPITAL;

	while (mark < MARK_NONE && (id == ID_UNK || id != t->marks[side][mark]))
		mark++;
	return mark;
}

static bool is_mark(const PieceTokenizer *t, MarkSide side, Id id)
{
	return mark_of(t, side, id) != MARK_NONE;
}

static bool starts_word(const PieceTokenizer *t, Id id)
{
	return id < ID_FIRST_BYTE || span_starts(vocab_word(&t->pieces, id), WORD_START);
}

/* Appends what an id stands for, with a space if it starts a word. A mark stands for nothing. */
static void add_text(const PieceTokenizer *t, Id id, Buffer *text)
{
	const Span piece = vocab_word(&t->pieces, id);

	if (is_mark(t, MARK_BEFORE, id) || is_mark(t, MARK_AFTER, id))
		return;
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

static void add_piece(const PieceTokenizer *t, Id id, int word_number, Encoding *e)
{
	encoding_add(e, id, vocab_word(&t->pieces, id), word_number);
}

/* With marks after words, a word is folded whenever a mark can restore it. With marks before, it keeps its capitals if
 * it is a piece as it stands, or takes more pieces without them.
 */
static void encode(const Tokenizer *base, Span text, Encoding *e)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;
	const MarkSide side = t->marks[MARK_AFTER][MARK_CAPITAL] != ID_UNK ? MARK_AFTER : MARK_BEFORE;
	Cuts written = {0}, folded = {0};
	Buffer lower = {0};

	for (Span token; span_token(&text, &token);) {
		const Span word = bare_word(token);
		const int number = (int)e->ids.count;
		const size_t pieces = side == MARK_BEFORE ? cut(t, word, &e->scratch, &written) : SIZE_MAX;
		const CaseMark mark = pieces > 1 ? piece_fold_case(word, &lower) : MARK_NONE;
		const bool folds = mark != MARK_NONE && t->marks[side][mark] != ID_UNK &&
		                   cut(t, buffer_span(&lower), &e->scratch, &folded) <= pieces;

		if (side == MARK_AFTER && !folds)
			cut(t, word, &e->scratch, &written);
		if (side == MARK_BEFORE && folds)
			add_piece(t, t->marks[side][mark], number, e);
		for (const Cut *c = folds ? folded.at : written.at; c->pieces; c += c->bytes)
			add_piece(t, c->id, number, e);
		if (side == MARK_AFTER && folds)
			add_piece(t, t->marks[side][mark], number, e);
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
			mark = i ? mark_of(t, MARK_BEFORE, ids[i - 1]) : MARK_NONE;
		}
		if (is_mark(t, MARK_AFTER, ids[i]))
			mark = mark_of(t, MARK_AFTER, ids[i]);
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

/* Bytes come as whole characters, and a mark stands at the edge of its word. A prompt ends a word, unless its script
 * has no spaces.
 */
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
	const bool after_mark = count && is_mark(t, MARK_BEFORE, ids[count - 1]);

	if (after_mark)
		p[ID_EOS] = 0;
	if (after_mark || (count && is_mark(t, MARK_AFTER, ids[count - 1])) ||
	    (is_first && !ends_unspaced(t, ids, count)))
		for (Id id = ID_FIRST_BYTE; id < base->size; id++)
			if (!starts_word(t, id) && (after_mark || !is_mark(t, MARK_BEFORE, id)))
				p[id] = 0;
}

bool piece_continues_word(const Tokenizer *base, Id previous, Id id)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;

	return is_mark(t, MARK_BEFORE, previous) || (!starts_word(t, id) && !is_mark(t, MARK_BEFORE, id));
}

/* Appends the ids that the text's earlier words allow after its last, which starts at ids[start]: their first pieces,
 * and how those that begin as it does go on. ID_EOS stands for the word's end.
 */
static void recall_words(const Tokenizer *t, const Id *ids, int start, int count, IdList *firsts, IdList *successors)
{
	const int length = count - start;

	for (int at = MAX(1, start - RECALLED_PIECES); at <= start; at++) {
		if (piece_continues_word(t, ids[at - 1], ids[at]))
			continue;
		ARRAY_PUSH(*firsts, ids[at]);
		if (at < start && memcmp(ids + at, ids + start, (size_t)length * sizeof *ids) == 0)
			ARRAY_PUSH(*successors, piece_continues_word(t, ids[at + length - 1], ids[at + length])
			                                ? ids[at + length]
			                                : ID_EOS);
	}
}

bool piece_has_lexicon(const Tokenizer *t)
{
	return t->cuts_words && ((const PieceTokenizer *)t)->lexicon.starts.count;
}

void piece_keep_to_lexicon(const Tokenizer *base, const Id *ids, int count, bool is_first, float *p)
{
	const PieceTokenizer *t = (const PieceTokenizer *)base;
	IdList kept = {0}, firsts = {0};
	int start = count - 1;

	while (start && piece_continues_word(base, ids[start - 1], ids[start]))
		start--;
	piece_lexicon_successors(&t->lexicon, ids + start, (size_t)(count - start), &kept);
	recall_words(base, ids, start, count, &firsts, &kept);
	bool may_end = is_first || is_mark(t, MARK_AFTER, ids[count - 1]);

	for (size_t i = 0; i < kept.count; i++)
		may_end |= kept.at[i] == ID_EOS;
	if (may_end) /* any word may start a sentence */
		ARRAY_PUSH(firsts, t->marks[MARK_AFTER][MARK_CAPITAL]);
	for (size_t i = 0; may_end && i < firsts.count; i++)
		ARRAY_PUSH(kept, firsts.at[i]);
	float *saved = NEW(float, kept.count);

	for (size_t i = 0; i < kept.count; i++)
		saved[i] = p[kept.at[i]];
	if (!may_end)
		memset(p, 0, base->size * sizeof *p);
	for (size_t i = 0; may_end && i < t->never_first.count; i++)
		p[t->never_first.at[i]] = 0;
	for (size_t i = 0; i < kept.count; i++)
		p[kept.at[i]] = saved[i];
	free(saved);
	free(kept.at);
	free(firsts.at);
}

static Span token(const Tokenizer *t, Id id)
{
	return vocab_word(t->words, id);
}

static void store(const Tokenizer *t, FrameWriter *w)
{
	vocab_store(t->words, ID_FIRST_PIECE, w, "subwords");
	piece_lexicon_store(&((const PieceTokenizer *)t)->lexicon, w, "lexicon");
}

static void release(Tokenizer *base)
{
	PieceTokenizer *t = (PieceTokenizer *)base;

	vocab_free(&t->pieces);
	table_free(&t->prefixes);
	free(t->prefix_ids.at);
	piece_lexicon_free(&t->lexicon);
	free(t->never_first.at);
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

void piece_vocab_add_marks(Vocab *pieces, MarkSide side)
{
	for (CaseMark mark = MARK_CAPITAL; mark < MARK_NONE; mark++)
		vocab_add(pieces, span_of(mark_names[side][mark]));
}

static void index_pieces(PieceTokenizer *t)
{
	Buffer text = {0};

	for (Id id = ID_BARE_START; id < t->base.size; id++, text.count = 0) {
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
	for (MarkSide side = MARK_BEFORE; side < MARK_SIDES; side++)
		for (CaseMark mark = MARK_CAPITAL; mark < MARK_NONE; mark++)
			t->marks[side][mark] = vocab_find(&pieces, span_of(mark_names[side][mark]));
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
	const bool is_whole =
		e.ids.count == 1 || (e.ids.count == 2 && is_mark((const PieceTokenizer *)t, MARK_AFTER, e.ids.at[1]));

	encoding_free(&e);
	return is_whole;
}

/* Takes over a finished lexicon. */
static void take_lexicon(PieceTokenizer *t, PieceLexicon lexicon)
{
	IdList firsts = {0};
	size_t next = 0;

	t->lexicon = lexicon;
	piece_lexicon_successors(&t->lexicon, NULL, 0, &firsts);
	for (Id id = ID_FIRST_BYTE; firsts.count && id < t->base.size; id++)
		if (next < firsts.count && firsts.at[next] == id)
			next++;
		else
			ARRAY_PUSH(t->never_first, id);
	free(firsts.at);
}

void piece_set_lexicon(Tokenizer *t, const Vocab *words, const Tokenizer *old)
{
	PieceLexicon lexicon = {0};
	Encoding e = {0};

	if (old)
		piece_lexicon_add_all(&lexicon, &((const PieceTokenizer *)old)->lexicon);
	for (Id id = ID_FIRST_WORD; id < vocab_size(words); id++, encoding_clear(&e)) {
		encode(t, vocab_word(words, id), &e);
		if (e.ids.count)
			piece_lexicon_add(&lexicon, e.ids.at, e.ids.count);
	}
	encoding_free(&e);
	piece_lexicon_finish(&lexicon);
	take_lexicon((PieceTokenizer *)t, lexicon);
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
	Tokenizer *t = piece_tokenizer_new(pieces);

	take_lexicon((PieceTokenizer *)t, piece_lexicon_load(f, "lexicon", t->size));
	return t;
}
