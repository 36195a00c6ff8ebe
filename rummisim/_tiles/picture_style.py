"""The style sheet of every picture."""

# Tiles keep their own pale face on any theme, so one set of inks serves light and dark.
_FACE = "#fffbf0"
_INKS = ("#b8122b", "#0b62c4", "#16161a", "#cc7a00", "#00785f", "#8a3aa8")
_SHAPES = "●■▲◆✚▼"
_JOKER_SIGNS = {"D": "★★", "C": "⇄", "M": "▷◁", "F": "☆"}

STYLE = f"""
.rummisim {{line-height:1.4;text-align:left}}
.rummisim .row {{display:flex;flex-wrap:wrap;gap:0 16px}}
.rummisim .set {{display:flex;flex-wrap:wrap;gap:8px 2px;padding:7px 0 4px}}
.rummisim .row .set {{border-bottom:2px solid #8888;margin-bottom:3px}}
.rummisim .label {{margin-top:6px;font-size:90%;opacity:.8}}
.rummisim .title {{overflow-wrap:anywhere}}
.rummisim .set kbd {{display:flex;flex-direction:column-reverse;align-items:center;
  justify-content:center;position:relative;box-sizing:border-box;width:30px;height:42px;margin:0;
  padding:0;border:1px solid #8d8672;border-radius:5px;box-shadow:none;background:{_FACE};
  color:{_INKS[2]};font:700 18px/20px system-ui,sans-serif;white-space:nowrap}}
.rummisim .set kbd small {{font-size:11px;line-height:13px}}
.rummisim .set kbd.card {{flex-direction:column}}
.rummisim .set kbd.card small {{font-size:17px;line-height:16px}}
.rummisim .set kbd.card.joker small {{font-size:8px}}
.rummisim .set kbd.joker:not(.card)::before {{content:"★";font-size:14px;line-height:14px}}
.rummisim .set kbd.declared {{flex-direction:column;width:38px;border-style:dashed}}
.rummisim .set kbd.joker.declared small {{font-size:11px;line-height:13px;letter-spacing:-.5px}}
.rummisim .set kbd.joker.declared:not(.card)::before {{display:none}}
.rummisim .row:has(table) {{align-items:flex-start}}
.rummisim .set:has(table) {{max-width:100%;overflow-x:auto}}
.rummisim .set table {{margin:0;border:0;border-collapse:collapse;table-layout:auto}}
.rummisim .set table :is(tbody,tr,td):nth-child(n) {{border:0;padding:1px;background:none}}
.rummisim .set kbd.new {{top:-3px;border:2px solid #16161a;background:#fff3b8}}
.rummisim .set kbd sup {{position:absolute;top:-6px;right:-3px;width:12px;height:12px;z-index:1;
  border:1px solid #fff;border-radius:50%;background:#16161a;color:#fff;
  font:700 11px/12px system-ui,sans-serif;text-align:center}}
.rummisim details {{border-top:1px solid #8885;padding:3px 0}}
.rummisim details[open] {{padding-bottom:10px}}
.rummisim summary {{display:list-item;cursor:pointer}}
.rummisim details > div {{margin-left:1em}}
"""
STYLE += "".join(
    f'.rummisim .set kbd.joker.{kind}:not(.card)::before {{content:"{sign}";letter-spacing:-1px}}'
    for kind, sign in _JOKER_SIGNS.items()
)
STYLE += "".join(
    f".rummisim .set kbd.c{color} {{color:{ink}}}"
    f'.rummisim .set kbd.c{color}:not(.card) small::before {{content:"{shape}"}}'
    for color, (ink, shape) in enumerate(zip(_INKS, _SHAPES, strict=True))
)
