from playwright.sync_api import expect


def test_a_comma_is_read_as_thousands_or_as_a_decimal_point(app, new_tab):
    tab = new_tab(app, "/settings")
    for label, typed, read in [
        ("Daily cap ($)", "2,5", "2.5"),
        ("Daily cap ($)", "0,05", "0.05"),
        ("Daily cap ($)", "0,125", "0.125"),
        ("Daily cap ($)", "1.125", "1.125"),
        ("Daily cap ($)", "1,000.50", "1000.50"),
        ("Daily cap ($)", "1,000,000", "1000000"),
        ("Keep runs for (days)", "1,000", "1000"),
    ]:
        field = tab.page.get_by_label(label, exact=True)
        for enter in (field.press_sequentially, tab.page.keyboard.insert_text):
            field.clear()
            enter(typed)
            expect(field).to_have_value(read)
    tab.page.get_by_label("Daily cap ($)").clear()
    tab.page.keyboard.type("2,500")
    tab.press("Set the cap")
    tab.go("Studio")
    tab.go("Settings")
    expect(tab.page.get_by_label("Daily cap ($)")).to_have_value("2500")


def test_no_letter_is_lost_after_choices_have_made_a_field_taller(studio):
    studio.unfold("Getting help")
    field = studio.page.get_by_role("combobox", name="Other agents as tools")
    for name in ("Maths", "Nobel", "Planet"):
        studio.choose("Other agents as tools", name)
    studio.page.keyboard.type("cafe", delay=100)
    expect(field).to_have_value("cafe")
