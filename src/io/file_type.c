#include "io/file_type.h"

#include "base/scan.h"

static bool has_control_byte(Span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		if ((unsigned char)bytes.data[i] < '\t')
			return true;
	return false;
}

/* It has a line with two counts, and then words with raw floats. A last NUL may be the mark of a failed stage. */
static bool is_word2vec(Span start)
{
	const size_t space = scan_past(start, 0, "0123456789"), end = scan_past(start, space + 1, "0123456789");

	return space && scan_byte(start, space) == ' ' && end > space + 1 && scan_byte(start, end) == '\n' &&
	       has_control_byte(span_range(start, end, start.size - 1));
}

const char *file_type_advice(Span start)
{
	static const struct {
		size_t offset;
		const char *magic, *advice;
	} types[] = {
		{0, "mmap lm http://kheafield.com/code",
	         "this is a KenLM binary model, which KenLM cannot turn back: give the ARPA file that build_binary "
	         "read, "
	         "or make one with ngram --arpa"},
		{0, "SRILM_BINARY_NGRAM",
	         "this is an SRILM binary model: its ngram -lm FILE -write-lm OUT makes an ARPA file"},
		{0, "\xba\x16\x4f\x2f",
	         "this is a fastText binary model: give the .vec file that fasttext writes beside it"},
		{0, "PK\3\4",
	         "this is a zip archive, or a document in one: unpack an archive (unzip -p FILE), and save a document "
	         "as text or CSV"},
		{257, "ustar", "this is a tar file: unpack an archive first (tar -xOf FILE)"},
		{0, "7z\xbc\xaf\x27\x1c", "this is a 7-Zip archive: 7z x -so FILE unpacks it"},
		{0, "\x04\x22\x4d\x18", "this is LZ4 data: lz4 -dc FILE unpacks it"},
		{0, "\x1f\x9d", "this is compress's data: gzip -dc FILE unpacks it"},
		{0, "%PDF-", "this is a PDF: pdftotext FILE - gives its text"},
		{0, "\xd0\xcf\x11\xe0", "this is a Word or Excel file: save it as text or CSV"},
		{0, "PAR1\x15", "this is a Parquet file: pandas.read_parquet(FILE).to_csv(OUT) converts it"},
		{0, "\xff\xfe", "this is not UTF-8 but UTF-16, which tok --encoding UTF-16 converts"},
		{0, "\xfe\xff", "this is not UTF-8 but UTF-16, which tok --encoding UTF-16 converts"},
	};

	if (start.size >= 4 && memcmp(start.data, "\xff\xfe\0\0", 4) == 0)
		return "this is not UTF-8 but UTF-32, which tok --encoding UTF-32 converts";
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (types[i].offset < start.size && span_starts(span_skip(start, types[i].offset), types[i].magic))
			return types[i].advice;
	return is_word2vec(start) ? "this is word2vec's binary format, which only embed --vectors reads" : NULL;
}
