"""How many planted mistakes does a default job catch? python -m bench.mutants"""
