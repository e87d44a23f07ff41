"""Covers, read-back and late dialogs in a background tab, judged by what the page reports."""

from support.cases import PAGES, impatient


def open_case(agent, site, name):
    body = (PAGES / name).read_text(encoding="utf-8")
    reporting = "<script>new MutationObserver(() => log(document.title)).observe(document.head, watch)</script>"
    watch = "<script>const watch = {subtree: true, childList: true}</script>"
    agent.do(f'open "{site.page(name.removesuffix(".html"), body + watch + reporting)}"')


def test_a_cover_is_not_pressed_in_the_targets_place(agent, site, monkeypatch):
    impatient(monkeypatch)
    open_case(agent, site, "banner.html")
    assert "is covered by" in agent.call("click", target="Show basket").detail
    open_case(agent, site, "covers.html")
    for target in ("Glass", "Under the list"):
        assert agent.call("click", target=target).effect == "refused"
    agent.do('check "Fancy"; click "Half"; click "Top"; click "Framed"')
    site.got("T ticked", "T half", "T top", "T framed")


def test_a_covered_frame_of_another_site_on_a_scrolled_page(agent, site):
    frame = site.page("Inner", "<button onclick=log('pay')>Next</button><p><button onclick=log('ok')>Stay", "localhost")
    cover = "<div onclick=log('cover') style='position:absolute;top:1500px;width:400px;height:50px'></div>"
    body = f"<iframe src='{frame}' style='position:absolute;top:1500px'></iframe>{cover}<p style='height:3000px'>"
    agent.do(f'open "{site.page("Outer", body + "<script>scrollTo(0, 1300)</script>")}"; wait for "Stay"')
    assert agent.call("click", target="Next").effect == "refused"
    agent.do('click "Stay"')
    site.got("ok")


def test_values_are_read_back_and_no_key_answers_a_dialog(agent, site):
    open_case(agent, site, "form.html")
    effects = [
        agent.call("type", target=into, text=text).effect
        for text, into in (("-5", "Whole"), ("250", "Qty"), ("York", "City"), ("42", "Qty"))
    ]
    assert effects == ["failed", "failed", "confirmed", "confirmed"]
    for name in ("modal.html", "confirm.html"):
        open_case(agent, site, name)
        assert agent.call("type", target="Notes", text="x" + " any word" * 17).effect == "failed"
    site.got()
    open_case(agent, site, "rich-text.html")
    assert agent.call("type", target="Message", text=".").effect == "confirmed"
    site.got("T First bold line.|one|two|Last line..")
