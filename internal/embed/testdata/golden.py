"""Write golden.jsonl: the tokens and vectors that sentence-transformers gives for our texts.

Run `pip install sentence-transformers`, then `python golden.py`.
"""

import base64
import json
from pathlib import Path

from sentence_transformers import SentenceTransformer  # type: ignore[import-not-found, unused-ignore]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"

# Each case is a name, a text, and how many times the text is repeated.
CASES: list[tuple[str, str, int]] = [
    ("empty", "", 1),
    ("blank", " \t\r\n\u00a0\u3000", 1),
    ("plain", "I moved to Oslo last spring, and I don't miss the traffic.", 1),
    ("rare words", "Hydroxychloroquine unaffordability snorkelling kubectl", 1),
    ("numbers", "Paid $1,234.50 (+7%) on 2024-02-29 at 23:59; ½ of €3²", 1),
    ("code", 'if (a<b && c|d) { x_y[0] ^= ~`z`; } // "https://example.com/?q=1#top"', 1),
    ("accents", "Crème brûlée à São Paulo, ÅNGSTRÖM, Łódź, Việt Nam, naïve", 1),
    ("combining", "cafe\u0301 Z\u0351\u036b\u0343a\u0306\u0321lgo \u0301", 1),
    ("casing", "İSTANBUL ıslak STRAẞE ΟΔΥΣΣΕΥΣ ǅungla \u212a \ufb01ne Ｗｉｄｅ", 1),
    ("punctuation", "«Wait…» — “really?” ¿Sí? it\u2019s\u037e 3·4 §5", 1),
    ("chinese", "我下周去京都出差，顺便见Anna。𠮷\uf900", 1),
    ("japanese", "来週は東京でガイドとパンを食べます。ｶﾀｶﾅ", 1),
    ("korean", "다음 주에 서울에서 친구를 만나요.", 1),
    ("thai", "ฉันชอบกินข้าวผัด ที่ กรุงเทพ", 1),
    ("russian", "Мой ёжик живёт в Йошкар-Оле.", 1),
    ("right to left", "أَنَا أسكن في القاهرة؟ \u200fשָׁלוֹם עולם", 1),
    ("hindi", "मुझे चाय पसंद है। क़िला", 1),
    ("emoji", "Great👍🏽 trip 👩\u200d👩\u200d👧 🇳🇴 ❤\ufe0f 1\ufe0f\u20e3 🫠", 1),
    ("controls", "bell\x07 es\x1b[0mcape de\x7fl form\x0cfeed next\x85line a\u2028b", 1),
    ("nul", "be\x00fore \x00 after", 1),
    ("invisible", "\ufeffsoft\u00adhyphen zero\u200bwidth lo\ufffdst pri\ue000vate", 1),
    ("late unicode", "a\u2e43b c\u1abfd e\u0890f g\u166dh i\u1885j k\u0378l", 1),
    ("special tokens", "[CLS] a[SEP]b [MASK] [PAD][UNK] [cls] [SE\x00P] [unused0] ##ing", 1),
    ("longest word", "ab", 50),
    ("longest accented word", "é", 100),
    ("too long a word", "a", 101),
    ("one huge word", "x", 100_000),
    ("at the limit", "lake ", 254),
    ("past the limit", "The ferry to the island leaves at dawn, unless it storms. ", 400),
    ("cut inside a word", "hydroxychloroquine ", 200),
]


def main() -> None:
    model = SentenceTransformer(MODEL, device="cpu")
    with Path(__file__).with_name("golden.jsonl").open("w", encoding="ascii") as out:
        for name, unit, repeat in CASES:
            text = unit * repeat
            case = {"name": name, "text": unit, "repeat": repeat}
            case["tokens"] = model.tokenize([text])["input_ids"][0].tolist()
            case["vector"] = pack(model.encode(text).tolist())
            if name == "plain":
                states = model.encode(text, output_value="token_embeddings")
                case["cls"] = pack((states[0] / states[0].norm()).tolist())
            print(json.dumps(case, separators=(",", ":")), file=out)


def pack(unit_vector: list[float]) -> str:
    """Return the values as little-endian 16-bit fixed point, in base64."""
    values = (round(v * 32767).to_bytes(2, "little", signed=True) for v in unit_vector)
    return base64.b64encode(b"".join(values)).decode()


if __name__ == "__main__":
    main()
