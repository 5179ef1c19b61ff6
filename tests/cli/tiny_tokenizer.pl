#!/usr/bin/env perl
# Usage: tiny_tokenizer.pl roberta|smollm|t5 DIR. Writes the tokenizer that tokenizers.bash describes.
use strict;
use warnings;
use utf8;
use JSON::PP;
use MIME::Base64;

my ($kind, $folder) = @ARGV;
my ($size, $true, $false) = (300, JSON::PP::true, JSON::PP::false);

sub save {
	my ($name, $value) = @_;
	open(my $out, '>', "$folder/$name") or die "$folder/$name: $!\n";
	print $out JSON::PP->new->utf8->canonical->encode($value), "\n";
}

sub added {
	my ($id, $content) = @_;
	return {id => $id, content => $content, special => $true, map { $_ => $false } qw(single_word lstrip rstrip normalized)};
}

# Byte-level BPE with these special tokens first and last, and no piece for the byte $lacking.
sub bpe {
	my ($first, $last, $lacking) = @_;
	my $next = 0x100;
	my @letters = map { chr($_ <= 32 || ($_ >= 127 && $_ <= 160) || $_ == 173 ? $next++ : $_) } 0 .. 255;
	my @merges = ('Ġ t', 'h e', 'Ġt he', 'i n', 'Ġ Ġ', '1 2', 'Ġ 12', 'Ġ Â', 'Ġ in', map {"Ġ $_"} 'a' .. 's', 'u' .. 'z', 'A' .. 'Z');
	my @pieces = (@$first, @letters[grep { $_ != $lacking } 0 .. 255]);
	splice @merges, $size - @pieces - @$last;
	push @pieces, (map {s/ //r} @merges), @$last;
	return (
		added_tokens => [map { added($_, $pieces[$_]) } 0 .. $#$first, $size - @$last .. $size - 1],
		decoder => {type => 'ByteLevel', add_prefix_space => $true, trim_offsets => $true},
		model => {type => 'BPE', vocab => {map { $pieces[$_] => 0 + $_ } 0 .. $#pieces}, merges => \@merges});
}

# SentencePiece's table of replacements. Each node of the trie has a block of 256 units to itself.
sub charsmap {
	my (@units, %base);
	my $texts = '';
	$units[0] = ($base{''} = 256) << 10;
	while (my ($from, $to) = splice @_, 0, 2) {
		utf8::encode($_) for $from, $to;
		for my $length (1 .. length $from) {
			my ($start, $byte) = (substr($from, 0, $length), ord substr $from, $length - 1);
			my $node = $base{substr $start, 0, -1} ^ $byte;
			my $blocks = 1 + keys %base;
			$base{$start} //= 256 * $blocks;
			$units[$node] = ($node ^ $base{$start}) << 10 | ($start eq $from) << 8 | $byte;
		}
		$units[$base{$from}] = 1 << 31 | length $texts;
		$texts .= "$to\0";
	}
	my $count = 256 * (1 + keys %base);
	return encode_base64(pack('V*', 4 * $count, map { $_ // 0 } @units[0 .. $count - 1]) . $texts, '');
}

sub unigram {
	my @characters = grep { !/[{}<\\^`~]/ } (map {chr} 33 .. 126), 'é', '▁';
	my @pieces = (
		(map { [$_, 0] } '<pad>', '</s>', '<unk>'),
		['▁the', -3], ['▁in', -3.5], ['ing', -4], ['▁ab', -5], ['bcd', -4], ['xx', -5], ['▁goat', -6], ['川山', -7],
		(map { [$_, -6] } @characters),
		(map { ["▁$_", -6.25] } 'a' .. 'z', 'A' .. 'Z'));
	push @pieces, map { ["Q$_", -9] } (('aa' .. 'zz')[0 .. $size - @pieces - 3]);
	push @pieces, ['<extra_id_1>', 0], ['<extra_id_0>', 0];
	my $spaces = {type => 'Metaspace', replacement => '▁', add_prefix_space => $true};
	my @text = ({Sequence => {id => 'A', type_id => 0}}, {SpecialToken => {id => '</s>', type_id => 0}});
	return (
		added_tokens => [map { added($_, $pieces[$_][0]) } 0, 1, 2, $size - 2, $size - 1],
		normalizer => {
			type => 'Precompiled',
			precompiled_charsmap => charsmap('…', '...', 'Ａ', 'A', "e\x{301}", 'é', "\x{200b}", ' ', "\x01", '')},
		pre_tokenizer => {type => 'Sequence', pretokenizers => [{type => 'WhitespaceSplit'}, $spaces]},
		post_processor => {
			type => 'TemplateProcessing', single => \@text, pair => [@text, {Sequence => {id => 'B', type_id => 0}}, $text[1]],
			special_tokens => {'</s>' => {id => '</s>', ids => [1], tokens => ['</s>']}}},
		decoder => $spaces,
		model => {type => 'Unigram', unk_id => 2, vocab => \@pieces});
}

my $bytes = {type => 'ByteLevel', add_prefix_space => $false, trim_offsets => $true};
if ($kind eq 'roberta') {
	save('tokenizer.json', {
		version => '1.0', bpe(['<s>', '<pad>', '</s>', '<unk>'], ['<mask>'], -1), pre_tokenizer => $bytes,
		post_processor => {%$bytes, type => 'RobertaProcessing', cls => ['<s>', 0], sep => ['</s>', 2]}});
	save('tokenizer_config.json', {tokenizer_class => 'RobertaTokenizer'});
} elsif ($kind eq 'smollm') {
	save('tokenizer.json', {
		version => '1.0', bpe(['<|endoftext|>', '<|im_start|>', '<|im_end|>'], [], 4),
		pre_tokenizer => {type => 'Sequence', pretokenizers => [{type => 'Digits', individual_digits => $true}, $bytes]}});
	save('tokenizer_config.json', {tokenizer_class => 'GPT2Tokenizer'});
} else {
	save('tokenizer.json', {version => '1.0', unigram()});
	save('tokenizer_config.json', {tokenizer_class => 'T5Tokenizer', extra_ids => 2});
}
