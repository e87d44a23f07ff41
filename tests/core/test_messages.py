import string

from support.messages import message_templates

from mio_cua.core.messages import chinese


def fields_of(template):
    return {part[1:] for part in string.Formatter().parse(template) if part[1]}


def test_every_message_has_its_chinese_with_the_same_fields():
    assert message_templates() == set(chinese())
    assert [text for text, translated in chinese().items() if fields_of(text) != fields_of(translated)] == []
