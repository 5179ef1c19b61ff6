#include "text/stopwords.h"

#include "base/unicode.h"
#include "io/reader.h"

/* English's closed word classes, and the pieces that the styles cut contractions into. */
static const char english[] =
	"a an the this that these those each every either neither some any no all both few more most other such own "
	"same "
	"i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself "
	"she her hers herself it its itself they them their theirs themselves "
	"who whom whose which what when where why how here there "
	"am is are was were be been being have has had having do does did doing "
	"can could may might must shall should will would "
	"about above after against among at before below between by down during for from in into of off on onto out "
	"over "
	"through to under until up upon with within without "
	"and as because but if nor or since so than then though although unless whether while "
	"again also further just not now once only too very "
	"'s 'm 'd 'll 're 've n't ca wo sha ai s t m d ll re ve "
	"i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's "
	"they're they've they'd they'll that's there's isn't aren't wasn't weren't hasn't haven't hadn't "
	"don't doesn't didn't can't cannot couldn't mustn't shouldn't won't wouldn't "
	"isn aren wasn weren hasn hadn doesn didn couldn mustn shouldn wouldn";

static void add_words(Table *words, Span text)
{
	Buffer composed = {0}, lowered = {0};

	unicode_lower(&lowered, unicode_compose(&composed, text));
	for (Span rest = buffer_span(&lowered), word; unicode_split(&rest, &word);)
		table_add(words, word);
	free(composed.at);
	free(lowered.at);
}

void stopwords_load(Table *words, const char *name)
{
	if (strcmp(name, "english") == 0) {
		add_words(words, span_of(english));
		return;
	}
	Reader *in = reader_open_file(name);

	for (Span line; reader_line(in, &line);)
		add_words(words, line);
	reader_close(in);
}
