def test_a_system_chord_is_refused_in_a_tab(covered, site):
    page = site.page("Note", "<textarea aria-label=Words></textarea>")
    covered.do(f'open "{page}"; type "a" into "Words"')
    for tool, more in (("key", {}), ("hold", {"seconds": 0.1})):
        for keys in ("win+d", "alt+esc", "alt+space"):
            receipt = covered.call(tool, keys=keys, **more)
            assert (receipt.effect, "belongs to the system" in receipt.detail) == ("refused", True)
    assert "belongs to the system" in covered.call("key", keys="alt+tab").detail
    assert (covered.node("Words").value, "focused" in covered.node("Words").states) == ("a", True)
