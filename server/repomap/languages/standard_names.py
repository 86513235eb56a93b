"""Method names of the standard libraries, whose definitions the index does not hold. They are alike everywhere."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def folded(name: str) -> str:
    """Return the one spelling, in these tables, of `is_empty`, `isEmpty` and `IsEmpty`."""
    return name.replace("_", "").lower()


# So common that a call on a value of unknown type is probably not the workspace's.
COMMON = _words("""
    add addall append apply asref asstr bind call catch clear clone close compareto concat contains containskey copy
    count decode default delete dispose each emit encode endswith entries equals error exists extend filter find first
    flatmap flush fmt foreach format from get getclass getmessage getname gettype getvalue has hash hashcode hasnext
    header id includes index indexof insert into intoiter isempty items iter iterator join key keys last len length
    load lock log lower map match message name new next on open parse path pop push put read readline reduce remove
    replace reset resolve run send servehttp set setdefault setup size slice sort split start startswith status stop
    string strip test text then tojson tos tostring trim type unlock unwrap update upper url value valueof values wait
    write writeheader writestring
""")

# Of a container, these give one of its elements; for a map, one of its values.
ELEMENT_GETTERS = _words("""
    at computeifabsent current dequeue elementat element expect find findlast first firstordefault firstornull
    firstwhere firstwhereornull get getfirst getlast
    getordefault getvalue getvalueordefault last lastordefault load next orelse orelseget orelsethrow peek poll pop
    popleft remove removefirst removelast result setdefault shift single singleordefault unwrap unwrapor unwrapordefault
    unwraporelse value
""")

# These give another container of the same elements.
ELEMENT_KEEPERS = _words("""
    asderef asenumerable asmut asref asslice aslist chain clone cloned collect concat configureawait context copied copy
    distinct drain filter findany findfirst getenumerator getmut intoiter iter iterator itermut limit lock maperr ok
    okor okorelse orderby orderbydescending peekable read rev reverse skip slice sort sorted stream sublist take toarray
    tolist tolistasync toreversed tosorted tovec values valuesmut where withcontext write
""")

# Of a type whose declarations lack them, these give a value of the same type.
COPIERS = _words("asmut asref borrow borrowmut clone copy default deref dup from toowned")

PAIR_GETTERS = _words("entries entryset items")
FUTURES = _words("Future FutureOr Promise PromiseLike Task ValueTask")
