EXP = dict(spare=2, lo=0.75, hi=1.12, words=75, repeat=0.5, lead=0.65, cover=0.15, floor=0.92)
