EXP = dict(spare=2, lo=0.75, hi=1.12, words=75, repeat=0.5, lead=0.65, cover=0.15, floor=0.92)
EXP["opener"] = lambda s: True
EXP["bm"] = 0
EXP.update(reach=24, pow=2, own=1, sal=1, head=1, sp=1)
