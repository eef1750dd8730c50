// SPDX-License-Identifier: GPL-2.0
/* The labels of watches, and the text of their values */
#include "tests/unit.h"
#include "types/types.h"

TEST(a_label_is_one_word_that_keeps_any_text)
{
	struct labels labels = {}, copy = {};
	struct label *label;
	const struct label *found;
	char *word;

	labels_add(&labels, "f(arg1)+8", "replaced", VALUE_BOOL);
	label = labels_add(&labels, "f(arg1)+8", "(struct a *)f(arg1)->b[1],\n%", VALUE_ENUM);
	label_add_constant(label, "DEAD", -1);
	word = label_encode(labels.first);
	labels_add_encoded(&copy, word);
	assert_text(word, "f(arg1)+8,(struct%20a%20*)f(arg1)->b%5b1%5d%2c%0a%25,6,DEAD,-1");

	found = labels_find(&copy, "f(arg1)+8");
	assert_string_equal(found->expression, label->expression);
	assert_string_equal(show_value(found, 0xff, 8, false).text, "DEAD");
	assert_string_equal(show_value(found, 0xfe, 8, false).text, "-2");
	assert_string_equal(labels_expression(&copy, "other"), "other");
	labels_free(&labels);
	labels_free(&copy);
}

TEST(a_damaged_label_is_read_as_far_as_it_goes)
{
	struct labels labels = {};

	labels_add_encoded(&labels, "");
	labels_add_encoded(&labels, "a");
	assert_null(labels.first);
	labels_add_encoded(&labels, "a,b%4,99,LONE");
	assert_string_equal(labels.first->expression, "b%4");
	assert_int_equal(labels.first->kind, VALUE_UNKNOWN);
	assert_int_equal(labels.first->constant_count, 0);
	labels_free(&labels);
}

TEST(values_are_shown_as_their_type_has_them)
{
	static const struct {
		enum value_kind	kind;
		unsigned int	bits;
		uint64_t	value;
		const char	*text;
	} rows[] = {
		{ VALUE_SIGNED, 3, 7, "-1" },
		{ VALUE_SIGNED, 64, UINT64_C(1) << 63, "-9223372036854775808" },
		{ VALUE_UNSIGNED, 32, UINT32_MAX, "4294967295" },
		{ VALUE_BOOL, 8, 1, "true" },
		{ VALUE_BOOL, 8, 65, "65" },
		{ VALUE_CHAR, 8, 'A', "'A'" },
		{ VALUE_CHAR, 8, '\'', "'\\''" },
		{ VALUE_CHAR, 8, 27, "27" },
		{ VALUE_POINTER, 64, 0, "NULL" },
		{ VALUE_POINTER, 64, 16, "0x10" },
		{ VALUE_UNKNOWN, 32, 65535, "65535" },
		{ VALUE_UNKNOWN, 32, 0xdeadbeef, "0xdeadbeef" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct label label = { .kind = rows[i].kind };

		assert_string_equal(show_value(&label, rows[i].value, rows[i].bits, false).text,
				    rows[i].text);
	}
	assert_string_equal(show_value(NULL, UINT32_MAX, 32, true).text, "-1");
}
