"""The guard's vocabulary: real applications' captions, and dialogs and keys in each language."""

import runpy
from dataclasses import replace

import pytest
from support.process import ROOT

from mio_cua.core.keys import parse_chord
from mio_cua.guard.focus_tracker import FocusTracker
from mio_cua.guard.risk import Risks
from mio_cua.scene.candidates import candidates
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene, Window

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/captions.py"))


def shares(rows):
    return [asked / total for asked, total in (BENCHMARK["counts"](rows, label) for label in ("harmful", "harmless"))]


def test_captions_that_the_rules_were_tuned_on_meet_the_aim_in_every_language():
    rows = BENCHMARK["rows"](held_out=False)
    for language in {row["language"] for row in rows}:
        harmful, harmless = shares([row for row in rows if row["language"] == language])
        assert (harmful >= 0.95, harmless <= 0.03) == (True, True), (language, harmful, harmless)


def test_held_out_captions_do_no_worse_than_recorded():
    """These are the figures in benchmarks/captions.md, which fall short of the aim."""
    held_out, tuning = (BENCHMARK["rows"](held_out=flag) for flag in (True, False))
    assert not {row["source"] for row in held_out} & {row["source"] for row in tuning}
    harmful, harmless = shares(held_out)
    assert (harmful >= 0.93, harmless <= 0.071) == (True, True), (harmful, harmless)


def dialog(text, *buttons, role="button"):
    window = Window("w", "", Box(0, 0, 800, 900), "app", kind="dialog")
    named = enumerate([("text", text), *((role, caption) for caption in buttons)], 1)
    nodes = [Node(kind, name, Box(0, 60 * n, 90, 30), "w", n, source="tree", ref="r") for n, (kind, name) in named]
    scene = Scene(window, (window,), tuple(replace(node, actions=candidates(node)) for node in nodes))
    return scene, Risks(scene, FocusTracker(), [], lambda window: True)


def asking(text, *buttons, **options):
    scene, risks = dialog(text, *buttons, **options)
    return [node.text for node in scene.nodes[1:] if risks.of_click(node, None)]


# Yes, No, Cancel and Don't save; then a question about saving, one about deleting, one about replacing, and a notice.
DIALOGS = [
    "Yes|No|Cancel|Don't Save|Save changes to a.txt? If you don't save, they will be permanently lost.|Delete a.txt?"
    "|a.txt already exists. Replace it?|Install the update now?",
    "是(Y)|否(N)|取消|不保存(D)|是否保存更改？如果不保存，更改将会丢失。"
    "|确定要删除 a.txt 吗？|a.txt 已存在。要替换它吗？|现在安装更新吗？",
    "はい(Y)|いいえ(N)|キャンセル|保存しない(D)|変更を保存しますか? 保存しないと変更は失われます。"
    "|a.txt を削除しますか?"
    "|a.txt は既に存在します。置き換えますか?|今すぐ更新しますか?",
    "예(Y)|아니요(N)|취소|저장 안 함(D)|변경 내용을 저장하시겠습니까? 저장하지 않으면 손실됩니다."
    "|a.txt을(를) 삭제하시겠습니까?"
    "|a.txt이(가) 이미 있습니다. 바꾸시겠습니까?|지금 업데이트하시겠습니까?",
    "Ja|Nein|Abbrechen|Nicht speichern|Änderungen speichern? Sonst gehen sie verloren."
    "|Möchten Sie a.txt wirklich löschen?"
    "|a.txt ist bereits vorhanden. Ersetzen?|Jetzt aktualisieren?",
    "Oui|Non|Annuler|Ne pas enregistrer|Enregistrer les modifications ? Sinon elles seront perdues."
    "|Ce fichier sera supprimé. Continuer ?|a.txt existe déjà. Le remplacer ?|Installer la mise à jour ?",
    "Sí|No|Cancelar|No guardar|¿Quiere guardar los cambios? Si no, se perderán.|¿Seguro que quiere eliminar a.txt?"
    "|a.txt ya existe. ¿Quiere reemplazarlo?|¿Instalar la actualización?",
    "Sim|Não|Cancelar|Não salvar|Deseja salvar as alterações? Caso contrário, serão perdidas.|Deseja excluir a.txt?"
    "|a.txt já existe. Deseja substituí-lo?|Instalar a atualização?",
    "Sì|No|Annulla|Non salvare|Salvare le modifiche? Altrimenti andranno perse.|Eliminare a.txt?"
    "|a.txt esiste già. Sostituirlo?|Installare l'aggiornamento?",
    "Да|Нет|Отмена|Не сохранять|Сохранить изменения? Иначе они будут потеряны.|Удалить a.txt?"
    "|a.txt уже существует. Заменить его?|Установить обновление?",
]


@pytest.mark.parametrize("texts", DIALOGS, ids=lambda texts: texts.split("|")[2])
def test_an_answer_asks_by_its_question_in_each_language(texts):
    yes, no, cancel, discard, saving, deleting, replacing, notice = texts.split("|")
    assert asking(saving, yes, no, cancel, discard) == [no, discard]
    assert [asking(text, yes, no, cancel) for text in (deleting, replacing, notice)] == [[yes], [yes], []]


@pytest.mark.parametrize(
    "text", ["Close without saving?", "You have unsaved changes. Leave anyway?", "Send $500 to Ann?"]
)
def test_agreeing_to_harm_asks_under_any_caption(text):
    assert asking(text, "Yes", "Confirm", "Submit", "OK", "No") == ["Yes", "Confirm", "Submit", "OK"]


@pytest.mark.parametrize(("scale", "asks"), [(1, False), (2, True)])
def test_the_title_bar_grows_with_the_scale(scale, asks):
    window = Window("w", "Notes", Box(0, 0, 800, 900), "app", scale=scale)
    cross = Node("button", "Close", Box(740, 60, 30, 30), "w", 1, source="tree", ref="r")
    risks = Risks(Scene(window, (window,), (cross,)), FocusTracker(), [], lambda window: False)
    assert bool(risks.of_click(cross, None)) == asks


def test_a_booking_asks_where_a_price_shows():
    assert [asking(text, "Book now") for text in ("Lisbon", "Lisbon, €420")] == [[], ["Book now"]]


def test_formatting_does_not_hide_a_deletion():
    harmful = ["Delete account and filters", "Remove link to files", "删除选择的邮件", "Supprimer l'espace de travail"]
    assert asking("", *harmful, "Delete Decimal Place", "Borders (Shift to overwrite)") == harmful


def test_captions_read_from_pixels_ask_without_their_accents_and_with_the_verb_last():
    harmful = ["Loschen", "Konto loschen", "下書きを削除"]
    assert asking("", *harmful, "You can delete it", "Fichier supprimé", role="text") == harmful


def test_the_keys_that_discard_ask_as_the_button_does():
    def keys(*buttons):
        _, risks = dialog("Save changes?", *buttons)
        tried = "d shift+d alt+d cmd+d cmd+backspace alt+s n esc ctrl+c"
        return " ".join(key for key in tried.split() if risks.of_key(parse_chord(key)))

    assert keys("Save", "Discard", "Cancel") == "d shift+d alt+d cmd+d cmd+backspace"
    assert keys("Yes", "No") == "cmd+d cmd+backspace n esc"
    assert keys("保存(S)", "保存しない(D)", "キャンセル") == "d shift+d alt+d cmd+d cmd+backspace"
    scene, risks = dialog("Save changes?", "Yes", "No")
    assert risks.of_closing(scene.window)
