"""Words for outcomes and traits in German, Spanish, French, Portuguese, Italian, Dutch, Japanese and Chinese.

They are patterns for `names.words`. No list is complete, so a name that is in none of them is a question.
"""


def _anywhere(*pieces: str) -> str:
    """German and Dutch join their words, and Japanese and Chinese have no spaces."""
    return rf"\w*(?:{'|'.join(pieces)})\w*"


BAD = "|".join(
    [
        _anywhere(
            "fehler|abbr[uü]e?ch|abgebrochen|abspr[uü]e?ng|k(?:ü|ue)ndig|storn[oi]|retoure|ladezeit|wartezeit|latenz",
            "abmeldung|beschwerde|reklamation|abst[uü]e?rz|erstattung|abwanderung",
            "opzegging|annulering|klacht|laadtijd|wachttijd|afmelding|uitschrijving|foutmelding|terugbetaling",
            "解約|退会|離脱|直帰|エラー|キャンセル|返品|返金|苦情|遅延|失敗|クラッシュ|読み?込み?時間|配信停止",
            "流失|退订|退款|退货|取消|错误|錯誤|跳出|投诉|延迟|失败|崩溃|卸载|加载时间",
        ),
        r"errores|rebotes?|quejas?|reembolsos?|devoluci[oó]n(?:es)?|latencia|t(?:ie|e)mpo de (?:carga|espera)",
        r"erreurs?|rebonds?|annul(?:ations?|[ée]e?s?|at[oi]|ament[oi])|r[ée]siliations?|d[ée]sabonn\w+|d[ée]sinscri\w+",
        r"rembours\w+|plaintes?|latence|temps de chargement|[ée]checs?",
        r"erros?|rejei[çc]\w+|reclama[çc]\w+|devolu[çc]\w+|latência|falhas?|tempo de carregamento",
        r"error[ei]|abbandon\w+|rimbalz[oi]|rimbors[oi]|reclam[oi]|disdett[ae]|latenza|tempo di caricamento|fouten",
    ]
)
# Beside a bad thing, these may turn it into a good one.
UNDOES = "|".join(
    [
        r"ohne|keine?|nicht|sin|sans|sem|senza|zonder|geen|não|pas|evitad\w+|\w+(?:frei|vrij|loos)\w*",
        _anywhere("なし|無|非|未|防止|阻止|回避|无|不|挽回|vermieden|verhindert"),
    ]
)
AMOUNTS = "|".join(
    [
        _anywhere(
            "umsatz|ums[aä]e?tze|bestellung|bestelling|omzet|klick|売上|収益|注文|購入|クリック|收入|销售|订单|购买|点击"
        ),
        r"ingresos?|ventas?|compras?|pedidos?|clics?|importe|revenus?|ventes?|achats?|commandes?|montant|receitas?",
        r"vendas?|cliques?|ricavi|vendite|acquisti|ordini|fatturato|aankopen|k(?:ä|ae|a)ufe?|betrag",
    ]
)
GOOD = "|".join(
    [
        AMOUNTS,
        _anywhere("konver[st]|anmeldung|registrierung|gekauft|k(?:ä|ae)ufer|コンバージョン|成約|登録|转化|注册|留存"),
        r"registros?|inscriptions?|cadastros?|iscrizioni|aanmeldingen|compr[oó]u?",
    ]
)
PEOPLE = (
    r"(kunden?|nutzer|benutzer|besucher|klant|gebruiker) ?(id|nummer|nr)|(会員|顧客|ユーザー?|用户) ?(id|番号)"
    r"|(id )?(cliente?|usu[aá]rio|utilisateur|utente)( id)?"
)
TRAITS = (
    "edad|âge|alter|idade|et[aà]|leeftijd|年齢|年龄|sexo|sexe|sesso|g[eéê]nero|geschlecht|geslacht|性別|性别"
    "|plz|postleitzahl|c[oó]digo postal|code postal|antigüedad|ancienneté"
)
