"""Colours, suits and court cards in the game's main languages, in lower case without accents."""

# English, Turkish, French, German, Dutch, Spanish, Italian, Portuguese and Polish, in that order.
# A word is followed by the endings that it may take.
_WORDS = {
    "R": "red kirmizi rouge/s rot/e/er/es/en rood rode rojo/s roja/s rosso rossa rossi "
    "vermelho/s vermelha/s czerwony czerwona czerwone",
    "B": "blue mavi bleu/e/s/es blau/e/er/es/en blauw/e azul/es blu azzurro azzurra "
    "niebieski/e niebieska",
    "K": "black siyah noir/e/s/es schwarz/e/er/es/en zwart/e negro/s negra/s nero nera neri "
    "preto/s preta/s czarny czarna czarne",
    # Boxes differ in whether the fourth colour is orange or yellow.
    "O": "orange/s yellow y sari turuncu jaune/s gelb/e/er/es/en oranje geel gele naranja/s "
    "amarillo/s amarilla/s arancione arancio giallo gialla gialli laranja/s amarelo/s amarela/s "
    "pomaranczowy pomaranczowa pomaranczowe zolty zolta zolte",
    "G": "green yesil vert/e/s/es grun/e/er/es/en gruen/e/er/es/en groen/e verde/s "
    "zielony zielona zielone",
    "P": "purple violet/te/t lila paars/e morado/s morada/s viola roxo/s roxa/s "
    "fioletowy fioletowa fioletowe",
}

_SUIT_WORDS = {
    "H": "kupa coeur/s herz harten corazon/es cuori copas kier",
    "C": "sinek trefle/s kreuz treff klaver/en trebol/es fiori paus trefl",
    "S": "maca pique/s pik schoppen pica/s picche espadas",
    "D": "karo carreau/x ruiten diamante/s quadri ouros",
}
_FACE_WORDS = {
    "A": "ace ass aas asso",
    "J": "jack vale valet/e bube boer jota fante walet",
    "Q": "queen kiz dame vrouw reina regina donna dama rainha",
    "K": "king papaz roi konig koenig heer koning rey re rei krol",
}


def _letters(table: dict[str, str]) -> dict[str, str]:
    return {
        stem + ending: letter
        for letter, words in table.items()
        for stem, *endings in (word.split("/") for word in words.split())
        for ending in ("", *endings)
    }


LETTER_OF_WORD, SUIT_OF_WORD, FACE_OF_WORD = map(_letters, (_WORDS, _SUIT_WORDS, _FACE_WORDS))
