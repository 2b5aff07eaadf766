import unicodedata

import pytest
import snowballstemmer

from tool_library.search.languages import LANGUAGES

OTHERS = "Park behind the shop.\n\nWear goggles at the grinder.\n\nDogs are welcome on a lead."

# A sentence, and a word of it in another form.
INFLECTED = {
    "arabic": ("يحصل الموظفون على الإجازة السنوية كل عام.", "إجازة"),
    "armenian": ("Աշխատողները ստանում են տարեկան արձակուրդներ։", "արձակուրդ"),
    "basque": ("Langileek hogei egun dituzte etxeetan egoteko.", "langilea"),
    "catalan": ("Els treballadors tenen vint dies de vacances.", "treballador"),
    "czech": ("Zaměstnanci mají dvacet pět dní dovolené.", "dovolena"),
    "danish": ("Medarbejderne parkerer bilerne bag bygningen.", "biler"),
    "dutch": ("De werknemers betalen hun rekeningen op tijd.", "rekening"),
    "english": ("The policies are reviewed every year.", "policy"),
    "esperanto": ("La laboristoj ricevas siajn salajrojn ĉiumonate.", "salajro"),
    "estonian": ("Töötajad saavad lepingutes ette nähtud tasu.", "lepingud"),
    "finnish": ("Työntekijät asuvat yrityksen taloissa.", "talossa"),
    "french": ("Les chevaux sont nourris chaque matin.", "cheval"),
    "german": ("Die Verträge enden im Mai.", "Vertrag"),
    "greek": ("Οι εργαζόμενοι λαμβάνουν τους μισθούς κάθε μήνα.", "μισθος"),
    "hindi": ("कर्मचारियों को हर साल छुट्टियाँ मिलती हैं।", "कर्मचारी"),
    "hungarian": ("A dolgozóknak húsz nap szabadság jár.", "dolgozók"),
    "indonesian": ("Perusahaan membayarkan gaji karyawan setiap bulan.", "bayar"),
    "irish": ("Tá na cáipéisí ar an mbord san oifig.", "bord"),
    "italian": ("I dipendenti ricevono gli stipendi ogni mese.", "dipendente"),
    "lithuanian": ("Darbuotojams atlyginimas mokamas kas mėnesį.", "darbuotojas"),
    "nepali": ("कर्मचारीहरूलाई हरेक वर्ष बिदा दिइन्छ।", "कर्मचारी"),
    "norwegian": ("De ansatte parkerer bilene sine bak bygningen.", "biler"),
    "persian": ("کتاب‌ها در کتابخانه شرکت نگهداری می‌شوند.", "کتاب"),
    "polish": ("Pracownicy mają dwadzieścia dni urlopu.", "urlop"),
    "portuguese": ("As informações são enviadas aos funcionários.", "informação"),
    "romanian": ("Angajații primesc contractele în fiecare an.", "contract"),
    "russian": ("За командировку платят 700 рублей.", "командировках"),
    "serbian": ("Zaposleni imaju pravo na dvadeset dana odmora.", "odmor"),
    "sesotho": ("Basebetsi ba fumana meputso ea bona khoeli le khoeli.", "mosebetsi"),
    "spanish": ("Los trabajadores reciben sus nóminas cada mes.", "trabajador"),
    "swedish": ("De anställda parkerar bilarna bakom huset.", "bilar"),
    "tamil": ("ஊழியர்கள் ஒவ்வொரு ஆண்டும் விடுப்பு பெறுகிறார்கள்.", "ஊழியர்"),
    "turkish": ("Çalışanların yıllık izinleri on dört gündür.", "izin"),
    "ukrainian": ("Працівники мають двадцять днів відпустки.", "відпустка"),
    "yiddish": ("די אַרבעטער לייענען צײַטונגען יעדן טאָג.", "צייטונג"),
}


def found(bench, query):
    result = bench.call("search_docs", query=query)
    assert result.ok, result.text
    return result.text.split("\n\n") if result.sources else []


def test_every_stemmer_of_a_living_language_is_used():
    used = {language for script in LANGUAGES.values() for language in script.values()}

    assert (
        used == set(INFLECTED) == set(snowballstemmer.algorithms()) - {"porter", "dutch_porter", "earlymodernenglish"}
    )


@pytest.mark.parametrize("together", [False, True], ids=["a file each", "one file"])
def test_a_word_is_found_in_another_form_among_all_the_languages(bench, together):
    sentences = [sentence for sentence, _ in INFLECTED.values()]
    for number, text in enumerate(["\n\n".join(sentences)] if together else sentences):
        bench.upload(f"{number}.txt", text)

    missed = [name for name, (text, query) in INFLECTED.items() if text[:9] not in "".join(found(bench, query))]

    assert missed == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Les congés payés sont de 26 jours.", "conges payes"),
        ("Les conges payes sont de 26 jours.", "CONGÉS"),
        (unicodedata.normalize("NFD", "Les congés payés sont de 26 jours."), "congé"),
        ("Le prix des œufs a baissé.", "oeuf"),
        ("The office in Łódź opens at nine.", "Lodz"),
        ("Biuro Łódź jest otwarte od dziewiątej.", "Lodz"),
        ("Die Straße ist gesperrt.", "Strasse"),
        ("Die Strasse ist gesperrt.", "Straße"),
        ("Our office is in München.", "Muenchen"),
        ("Our office is in Muenchen.", "München"),
        ("Das Büro ist in München.", "Munchen"),
        ("Kontoret ligger i Tromsø.", "Tromso"),
        ("İSTANBUL ofisi kapalı.", "istanbul"),
        ("Ofis bugün kapalı.", "KAPALI"),
        ("Văn phòng ở Đà Nẵng.", "da nang"),
        ("يَحْصُلُ الْمُوَظَّفُ عَلَى إِجَازَةٍ", "اجازة"),
        ("Der Urlaubsanspruch beträgt 28 Tage.", "Urlaub"),
        ("Jeder hat 28 Urlaubstage.", "Urlaub"),
        ("Jahresurlaub: 30 Tage", "Urlaub"),
        ("Der Urlaub beträgt 28 Tage.", "Jahresurlaub"),
        ("Die Arbeitszeit beträgt acht Stunden.", "Zeit"),
        ("Das Badezimmer wird täglich gereinigt.", "Bad"),
        ("Werknemers hebben 25 vakantiedagen per jaar.", "vakantie"),
        ("Anställda har 25 semesterdagar per år.", "semester"),
        ("Medarbejderne har tre ugers sommerferie.", "ferie"),
        ("Työntekijöillä on 30 lomapäivää.", "loma"),
        ("พนักงานมีวันลาพักร้อนสิบวันต่อปี", "พักร้อน"),
        ("พนักงานมีวันลาพักร้อนสิบวันต่อปี", "ลา"),
        ("কর্মীরা বছরে বিশ দিন ছুটি পান।", "ছুটি"),
        ("年次有給休暇は二十日です。", "休暇"),
        ("ﾃﾞｰﾀは毎晩保存されます。", "データ"),
        ("직원의 연차휴가는 15일입니다.", "휴가"),
        ("员工可以用VPN连接。", "vpn"),
        ("Отчёты about invoices сдают в пятницу.", "invoice"),
        ("Отчёты about invoices сдают в пятницу.", "отчет"),
        ("Florida had 2,248 checks.", "2248"),
        ("Florida had 2248 checks.", "2,248"),
        ("Die Miete beträgt 1.250,50 Euro.", "1250"),
        ("Le loyer est de 12\u202f500 euros.", "12500"),
        ("The fee is 1,00,000 rupees.", "100000"),
        ("الإيجار ٩٥٠ ريال", "950"),
        ("The fee is $500¹ a year.", "500"),
        ("The fee is $500[1] a year.", "500"),
    ],
)
def test_a_word_is_found_however_it_is_typed(bench, text, query):
    bench.upload("a.txt", text)
    bench.upload("others.txt", OTHERS)

    assert [passage.endswith("[a.txt]") for passage in found(bench, query)] == [True]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("कर्मचारियों को हर साल छुट्टियाँ मिलती हैं।", "किताब"),
        ("พนักงานมีวันลาพักร้อนสิบวันต่อปี", "ร้านอาหาร"),
        ("The department is in the basement.", "part"),
        ("The fee is $500¹ a year.", "5001"),
        ("Die Frist endet im Mai.", "ist"),
    ],
)
def test_a_piece_of_a_word_is_not_that_word(bench, text, query):
    bench.upload("a.txt", text)

    assert found(bench, query) == []


def test_the_small_words_of_a_question_do_not_decide(bench):
    bench.upload("a.txt", "Wie ist der Weg zum Parkplatz?  Er ist kurz.\n\nUrlaub: 28 Tage.\n\nVerträge enden im Mai.")

    assert "28 Tage" in found(bench, "Wie lang ist der Urlaub?")[0]


def test_a_word_comes_before_its_compounds(bench):
    bench.upload("a.txt", "Der Urlaubsantrag liegt hier.\n\nDer Urlaub beginnt morgen.\n\nDer Urlaub endet bald.")

    assert "Urlaubsantrag" in found(bench, "Urlaub")[2]


def test_a_word_left_out_of_english_is_kept_in_another_language(bench):
    bench.upload("fr.txt", "Le thé est servi à seize heures dans le salon.")
    bench.upload("en.txt", OTHERS)

    assert ["seize" in passage for passage in found(bench, "the")] == [True]
