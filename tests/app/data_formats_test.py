"""Reads sortscope's data files back with json, csv and NumPy; sorted() is the reference.

usage: data_formats_test.py PROGRAM
"""

import base64
import csv
import io
import json
import os
import subprocess
import sys
import tempfile

import numpy

PROGRAM = os.path.abspath(sys.argv[1])
BACKEND = os.environ.get('SORTSCOPE_TEST_BACKEND', 'cpu')


def run(*arguments, backend=BACKEND):
    return subprocess.run([PROGRAM, *arguments, '--backend', backend], check=True, stdout=subprocess.PIPE).stdout.decode()


def refuse(word):
    raise ValueError(f'{word} is not JSON')


def trace(*arguments, **options):
    return json.loads(run('trace', '--format', 'json', *arguments, **options), parse_constant=refuse)


def test_json_has_the_documented_fields():
    t = trace('-a', 'bitonic', '--values', '5 3 8', backend='cpu')
    assert [t[k] for k in ('format', 'algorithm', 'settings', 'backend', 'n', 'type')] == [1, 'bitonic', {}, 'cpu', 3, 'int32']
    p = t['passes'][1]
    assert (p['index'], p['kernel'], p['label']) == (1, 'bitonicLayer', 'size 2, stride 1'), p
    assert (p['keys'], p['origins'], p['chunks']) == ([3, 5, None, 8], [1, 0, None, 2], [0, 2]), p
    assert p['comparators'] == [[0, 1, True], [3, 2, True]] and p['kernel_ms'] >= 0 and p['copy_ms'] is None, p
    # Both threads load two keys, and store them since both pairs swap.
    assert (p['work'], p['span'], p['utilisation']) == (8, 4, 1), p
    assert t['clock']['modelled'] and t['clock']['span'] == sum(each['span'] for each in t['passes']), t['clock']
    keys = trace('-a', 'merge', '--values', 'nan -0.0 inf 1e300 -inf 2')['passes'][-1]['keys']
    assert repr(keys) == "['-inf', -0.0, 2.0, 1e+300, 'inf', 'nan']", keys
    assert trace('--values', '18446744073709551615 18446744073709551614')['passes'][1]['keys'] == [2**64 - 2, 2**64 - 1]
    assert trace('--values', '')['passes'][0]['keys'] == []
    tables = [b for p in trace('-a', 'radix', '--values', '3 1 2 1')['passes'] for b in p['buffers'] if b['content'] == 'table']
    assert sum(tables[0]['values']) == 4, tables


def test_all_formats_agree_for_every_algorithm():
    keys = [(i * 37) % 23 - 4 for i in range(27)]
    for name in [a['name'] for a in json.loads(subprocess.check_output([PROGRAM, 'list', '--format', 'json']))]:
        given = ['-a', name, '--values', str(keys)]
        passes = trace(*given, '--grain', 'step')['passes']
        rows = [p['keys'] for p in passes]
        real = [[k for k in row if k is not None] for row in rows]
        assert real[0] == keys and real[-1] == sorted(keys), name
        for p in passes:
            assert p['keys'] == [None if o is None else keys[o] for o in p['origins']], name
            assert p['index'] == 0 or p['steps'][-1]['keys'] == p['keys'], (name, p['index'])
        for before, p in zip(rows, passes[1:]):
            for pairs in [p['comparators'], sum((s['comparators'] for s in p['steps']), [])] if p['comparators'] else []:
                row = list(before)
                for a, b, swapped in pairs:
                    if swapped:
                        row[a], row[b] = row[b], row[a]
                assert row == p['keys'], (name, p['index'])

        cell = lambda text: int(text) if text.strip(' .') else None
        table = list(csv.reader(io.StringIO(run('trace', *given, '--format', 'csv'))))
        assert [[cell(c) for c in row[2:]] for row in table[1:]] == rows, name
        assert [row[1] for row in table[1:]] == [p['label'] for p in passes], name
        lines = run('trace', *given, '--format', 'markdown').splitlines()[2:]
        assert [[cell(c) for c in line.split('|')[3:-1]] for line in lines] == rows, name
        lines = [l for l in run('trace', *given).splitlines() if l.strip(' -') and 'pairs' not in l]
        assert [[cell(c) for c in line.replace('||', '').split()] for line in lines] == rows, name
        run('export', *given, '-o', 'keys.npy')
        assert numpy.load('keys.npy').tolist() == real, name


def test_long_rows_have_no_seams():
    n = 70001
    keys = numpy.random.default_rng(3).integers(-99, 99, n)
    keys[-1] = 10**6
    numpy.save('in.npy', keys.astype('>i4'))
    lines = run('trace', '-a', 'merge', '-i', 'in.npy').split('\n')
    assert lines[0] == ' ' + '-' * (11 * n - 4)
    for k in (0, 3, 13, 15, 17):
        chunks = [sorted(keys[i:i + 2**k].tolist()) for i in range(0, n, 2**k)]
        assert lines[2 * k + 1] == ' ' + ' || '.join('    '.join('%7d' % v for v in c) for c in chunks), k
        assert lines[2 * k + 2] == ' ' + '    '.join('-' * (11 * len(c) - 4) for c in chunks), k
    run('export', '-a', 'merge', '-i', 'in.npy', '--origins', '--passes', '16-', '-o', 'origins.npy')
    origins = numpy.load('origins.npy')
    assert origins.shape == (2, n) and (origins[1] == keys.argsort(kind='stable')).all()
    assert trace('-a', 'merge', '-i', 'in.npy', '--passes', '17')['passes'][0]['keys'] == sorted(keys.tolist())


def test_labels_stay_text():
    labels = ['<b>&"%_=1+1', '=1+1', 'a|b,\nc']
    with open('in.csv', 'w', newline='') as file:
        csv.writer(file).writerows([('name', 'key'), *zip(labels, (1, 2, 3))])
    given = ['-a', 'merge', '-i', 'in.csv', '--label', 'name']
    assert trace(*given)['labels'] == labels
    row = list(csv.reader(io.StringIO(run('trace', *given, '--format', 'csv', '--labels'))))[-1]
    assert row[2:] == [labels[0], "'=1+1", labels[2]], row
    line = run('trace', *given, '--format', 'markdown', '--labels').splitlines()[-1]
    assert line.endswith(r'| \<b\>\&"%\_=1+1 | =1+1 | a\|b, c |'), line
    run('export', *given, '-o', 'labels.sortscope')
    assert json.load(open('labels.sortscope', encoding='utf-8'))['input']['labels'] == labels


def test_a_lesson_is_recorded_without_a_display_and_follows_its_documentation():
    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
        return x ^ x >> 31
    def checksum(values):
        return '%016x' % (sum(mix((mix(i + 1) + v) % 2**64) for i, v in enumerate(values)) % 2**64)
    numpy.save('keys.npy', numpy.random.default_rng(1).integers(-2**15, 2**15, 5000, dtype='<i2'))
    given = ['-a', 'merge', '-i', 'keys.npy']
    run('export', *given, '--pass', '2', '--view', 'passes', '-o', 'run.sortscope')
    lesson = json.load(open('run.sortscope'))
    passes = trace(*given)['passes']
    keys = numpy.frombuffer(base64.b64decode(lesson['input']['base64']), '<i2')
    assert keys.tolist() == passes[0]['keys'] and lesson['input']['checksum'] == checksum(keys.view('<u2').tolist())
    assert [p['checksum'] for p in lesson['recorded']['passes']] == [checksum(p['origins']) for p in passes]
    assert (lesson['position'], lesson['view']) == ({'pass': 2}, 'passes')
    opened = trace('--lesson', 'run.sortscope', backend='cpu')['passes']
    assert [p['origins'] for p in opened] == [p['origins'] for p in passes]
    assert [p['recorded']['kernel_ms'] for p in opened] == [p['kernel_ms'] for p in lesson['recorded']['passes']]


for test in [function for name, function in globals().items() if name.startswith('test_')]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        test()
        os.chdir(os.pardir)
    print('PASS', test.__name__)
