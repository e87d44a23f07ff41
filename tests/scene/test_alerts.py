"""Error messages are told from text that only mentions an error."""

import pytest
from support.scenes import MAIN, caption, element, scene_of

from mio_cua.scene.alerts import is_error, new_activity, new_errors
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window

FORM = element("button", "Add", 300, 10)


@pytest.mark.parametrize(
    "text",
    [
        "Error: record not saved",
        "⚠ Upload failed",
        "Could not save the file.",
        "Email is required",
        "保存失败",
        "保存に失敗しました。",
        "파일을 저장할 수 없습니다.",
        "Die Datei konnte nicht gespeichert werden.",
        "Échec de l’enregistrement",
        "No se pudo guardar el archivo",
        "Não foi possível salvar",
        "Salvataggio non riuscito",
        "Не удалось сохранить файл",
        "Неверный пароль",
    ],
)
def test_failures_are_known_in_ten_languages(text):
    assert is_error(text)


@pytest.mark.parametrize(
    "text",
    [
        "Record saved",
        "Finished with no errors.",
        "12 passed, 0 failed",
        "Errors: 0",
        "Error handling in Python",
        "Standard error",
        "This action cannot be undone.",
        "Can't sign in?",
        "If the upload failed, try again.",
        "* is required",
        "成功 12 条，失败 0 条",
        "Keine Fehler gefunden",
    ],
)
def test_other_messages_are_no_failures(text):
    assert not is_error(text)


def test_only_a_new_message_counts():
    before, after = scene_of(FORM), scene_of(FORM, element("text", "Error: not saved", 10, 60))
    assert new_errors(before, after) == ["Error: not saved"]
    assert new_errors(after, after) == []
    assert new_errors(before, scene_of(FORM, caption("Error: not saved", 10, 60))) == ["Error: not saved"]


def test_content_and_typed_text_are_no_messages():
    before, said = scene_of(FORM), "Error: disk full"
    assert new_errors(before, scene_of(FORM, element("textarea", "", 10, 60, value=said))) == []
    assert new_errors(before, scene_of(FORM, element("cell", said, 10, 60))) == []
    assert new_errors(before, scene_of(caption(said, 10, 60)), typed=[f"Log\n{said}"]) == []
    typed = scene_of(FORM, element("field", "Note", 10, 10, value=said))
    assert new_errors(typed, scene_of(FORM, element("text", said, 10, 60))) == []
    article = [element("text", f"Paragraph {n}", 10, 90 + 25 * n) for n in range(15)]
    assert new_errors(before, scene_of(element("text", said, 10, 60), *article)) == []


def test_a_dialog_that_asks_first_reports_no_failure():
    def with_dialog(*lines):
        texts = (element("text", line, 110, 110 + 30 * place, surface="d") for place, line in enumerate(lines))
        return scene_of(FORM, *texts, surfaces=(MAIN, Window("d", "Editor", Box(100, 100, 300, 200), kind="dialog")))

    exists = "The file already exists."
    assert new_errors(scene_of(FORM), with_dialog(exists)) == [exists]
    assert new_errors(scene_of(FORM), with_dialog(exists, "Do you want to replace it?")) == []


def test_work_in_progress_is_found():
    after = scene_of(FORM, element("text", "Saving…", 10, 60), element("text", "Saved", 10, 90))
    assert new_activity(scene_of(FORM), after) == ["Saving…"]
