from playwright.sync_api import expect


def test_a_decimal_comma_does_not_multiply_an_amount(app, new_tab):
    tab = new_tab(app, "/settings")
    for label, typed, read in [
        ("Daily cap ($)", "2,5", "2.5"),
        ("Daily cap ($)", "0,05", "0.05"),
        ("Keep runs for (days)", "1,000", "1000"),
    ]:
        field = tab.page.get_by_label(label, exact=True)
        field.clear()
        field.press_sequentially(typed)
        expect(field).to_have_value(read)


def test_no_letter_is_lost_after_choices_have_made_a_field_taller(studio):
    studio.unfold("Getting help")
    field = studio.page.get_by_role("combobox", name="Other agents as tools")
    for name in ("Maths", "Nobel", "Planet"):
        studio.choose("Other agents as tools", name)
    studio.page.keyboard.type("cafe", delay=100)
    expect(field).to_have_value("cafe")
