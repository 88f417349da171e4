"""The words for months and spans of time in the web's commonest languages, in lower case and without accents."""

import unicodedata
from datetime import timedelta

# Those that the tables below cover. For a page in any other, dateparser is asked.
LANGUAGES = frozenset("en de fr es pt it nl sv da no nb nn pl ru uk tr id zh ja ko".split())  # noqa: SIM905

_MONTH_NAMES = (
    "jan january januar janner janv janvier ene enero janeiro gen gennaio januari sty stycznia styczen янв января "
    "январь січ січня січень oca ocak ledna tammikuuta ianuarie gener",
    "feb february februar febr fev fevr fevrier febrero fevereiro febbraio februari lut lutego luty фев февр февраля "
    "февраль лют лютого лютий sub subat unora helmikuuta februarie febrer",
    "mar march marz maerz mrz mars marzo marco maart mrt marts marca marzec мар марта март бер березня березень mart "
    "maret brezna maaliskuuta martie marc",
    "apr april avr avril abr abril aprile kwi kwietnia kwiecien апр апреля апрель квіт квітня квітень nis nisan dubna "
    "huhtikuuta aprilie",
    "may mai mayo maio mag maggio mei maj maja мая май трав травня травень mayis mayıs kvetna toukokuuta maig",
    "jun june juni juin junio junho giu giugno cze czerwca czerwiec июн июня июнь черв червня червень haz haziran "
    "cervna kesakuuta iunie juny",
    "jul july juli juil juillet julio julho lug luglio lip lipca lipiec июл июля июль лип липня липень tem temmuz "
    "cervence heinakuuta iulie juliol",
    "aug august aout ago agosto augustus augusti sie sierpnia sierpien авг августа август серп серпня серпень agu "
    "agustos agustus agt srpna elokuuta agost",
    "sep sept september septembre septiembre setiembre set setembro settembre wrz wrzesnia wrzesien сен сент сентября "
    "сентябрь вер вересня вересень eyl eylul zari syyskuuta septembrie setembre",
    "oct october okt oktober octobre octubre out outubro ott ottobre paz pazdziernika pazdziernik окт октября октябрь "
    "жовт жовтня жовтень eki ekim rijna lokakuuta octombrie",
    "nov november novembre noviembre novembro lis listopada listopad ноя нояб ноября ноябрь лист листопада листопад "
    "kas kasim kasım listopadu marraskuuta noiembrie",
    "dec december dez dezember decembre dic diciembre dezembro dicembre des desember gru grudnia grudzien дек декабря "
    "декабрь груд грудня грудень ara aralik aralık prosince joulukuuta decembrie desembre",
)
_UNIT_NAMES = {
    timedelta(seconds=1): "s sec secs second seconds sekunde sekunden seconde secondes segundo segundos secondi "
    "seconden sekunder sekund секунд секунды секунду saniye detik 秒 초",
    timedelta(minutes=1): "m min mins minute minutes minuten minuto minutos minuti minuut minut minuter minutter "
    "minuty minute минут минуты минуту мин хвилин хвилини хвилину dakika menit 分 分钟 分鐘 분",
    timedelta(hours=1): "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur timme timmar time "
    "timer godz godzin godziny godzine час часа часов ч годин години годину saat jam 時間 小时 小時 시간",
    timedelta(days=1): "d day days tag tagen j jour jours dia dias giorno giorni dag dagen dagar dage dager dzien dni "
    "день дня дней дні днів gun hari 日 天 일",
    timedelta(weeks=1): "w wk wks week weeks woche wochen semaine semaines semana semanas settimana settimane weken "
    "vecka veckor uge uger uke uker tydzien tygodnie tygodni неделю недели недель тиждень тижні тижнів hafta minggu "
    "週間 周 週 주",
    timedelta(days=30.44): "mo mos month months monat monaten mois mes meses mese mesi maand maanden manad manader "
    "maned maneder miesiac miesiace miesiecy месяц месяца месяцев місяць місяці місяців ay bulan ヶ月 か月 カ月 ヵ月 "
    "个月 個月 개월 달",
    timedelta(days=365.25): "y yr yrs year years jahr jahren an ans ano anos anno anni jaar ar rok lata lat год года "
    "лет рік роки років yil yıl tahun 年 년",
}
_DAY_NAMES = {
    0: "today|just now|heute|gerade eben|aujourd'hui|aujourd’hui|hoy|hoje|oggi|vandaag|idag|i dag|dzisiaj|dzis|"
    "сегодня|сьогодні|bugun|hari ini|今天|今日|刚刚|오늘",
    1: "yesterday|gestern|hier|ayer|ontem|ieri|gisteren|igar|i gar|wczoraj|вчера|вчора|dun|kemarin|昨天|昨日|어제",
    2: "vorgestern|avant-hier|anteayer|anteontem|eergisteren|позавчера|前天|一昨日",
    7: "last week",
    30: "last month",
    365: "last year",
}
AGO_BEFORE = ("vor", "il y a", "hace", "ha")
AGO_AFTER = ("ago", "fa", "geleden", "sedan", "siden", "temu", "atras", "назад", "тому", "once", "yang lalu", "lalu")
ONE = ("a", "an", "one", "einem", "einer", "un", "une", "una", "um", "uma", "een", "en", "ett")

_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def folded(text: str) -> str:
    """The spelling that these tables use. Full-width digits become plain ones."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_ACCENTS)).lower()


MONTHS = {folded(name): number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
UNITS = {folded(name): span for span, names in _UNIT_NAMES.items() for name in names.split()}
DAYS_AGO = {folded(name): days for days, names in _DAY_NAMES.items() for name in names.split("|")}
