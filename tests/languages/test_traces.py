"""Each runtime's and tool's way of naming a place. A frame is written here as path:line function | source."""

import textwrap

import pytest

from repomap.languages.traces import read_frames

FORMATS = {
    "python": (
        """
        Traceback (most recent call last):
          File "C:\\My Apps\\shop\\main.py", line 3, in <module>
            run()
          File "/srv/shop/cart.py", line 12, in total
            return a / b
                   ~~^~~
        ZeroDivisionError: division by zero
        """,
        ["/srv/shop/cart.py:12 total | return a / b", "C:/My Apps/shop/main.py:3 | run()"],
    ),
    "python, with a cause": (
        """
          File "a.py", line 1, in outer
          File "a.py", line 2, in inner
        The above exception was the direct cause of the following exception:
          File "a.py", line 3, in wrapper
        """,
        ["a.py:2 inner", "a.py:1 outer", "a.py:3 wrapper"],
    ),
    "faulthandler": (
        """
        Current thread 0x00007f (most recent call first):
          File "a.py", line 2 in inner
          File "a.py", line 1 in outer
        """,
        ["a.py:2 inner", "a.py:1 outer"],
    ),
    "ipython": (
        """
        ~/shop/cart.py in total(items)
              4     n = len(items)
        ----> 5     return mean(items)

        File ~/shop/maths.py:9, in Series.mean(self)
              8     # note
        ----> 9     return s / n
        """,
        ["~/shop/maths.py:9 Series.mean | return s / n", "~/shop/cart.py:5 total | return mean(items)"],
    ),
    "pytest": (
        """
        tests/test_cart.py:8: in test_total
            assert total([]) == 0
        shop/cart.py:12: in total
            return a / b
        E   ZeroDivisionError: division by zero
        FAILED tests/test_cart.py::TestCart::test_total[empty] - ZeroDivisionError
        """,
        [
            "shop/cart.py:12 total | return a / b",
            "tests/test_cart.py:8 test_total | assert total([]) == 0",
            "tests/test_cart.py:0 TestCart.test_total",
        ],
    ),
    "pytest, at length": (
        """
        >       assert total([]) == 0

        tests/test_cart.py:8:
        _ _ _ _ _
        >       return a / b
        E       ZeroDivisionError: division by zero

        shop/cart.py:12: ZeroDivisionError
        """,
        ["shop/cart.py:12 | return a / b", "tests/test_cart.py:8 | assert total([]) == 0"],
    ),
    "node": (
        """
        TypeError: Cannot read properties of undefined (reading 'id')
            at Cart.total (/app/src/cart.js:12:5)
            at async Promise.all (index 0)
            at new Shop (file:///app/src/shop.mjs:3:1)
            at /app/src/routes/[id]/(admin)/page.ts:7:9
            at Layer.handle [as handle_request] (C:\\app\\layer.js:95:5)
        """,
        [
            "/app/src/cart.js:12 Cart.total",
            "///app/src/shop.mjs:3 Shop",
            "/app/src/routes/[id]/(admin)/page.ts:7",
            "C:/app/layer.js:95 Layer.handle",
        ],
    ),
    "browsers": (
        """
        total@http://localhost:5173/src/cart.ts?t=1712:12:5
            at render (webpack-internal:///./src/App.tsx:30:2)
        """,
        ["//localhost/src/cart.ts:12 total", "///./src/App.tsx:30 render"],
    ),
    "jest": (
        """
              11 |   const n = items.length;
            > 12 |   return sum / n;
                 |          ^
              at total (src/cart.ts:12:10)
        """,
        ["src/cart.ts:12 total | return sum / n;"],
    ),
    "jvm": (
        """
        java.lang.IllegalStateException: failed
            at app//com.shop.Checkout.lambda$pay$0(Checkout.java:30) ~[shop.jar:1.0]
            at java.base/java.lang.Thread.run(Thread.java:833)
        Caused by: java.lang.ArithmeticException: / by zero
            at com.shop.Cart$Line.<init>(Cart.kt:12)
            at com.shop.Cart.total(Unknown Source)
        """,
        [
            "com/shop/Cart.kt:12 com.shop.Cart.Line",
            ":0 com.shop.Cart.total",
            "com/shop/Checkout.java:30 com.shop.Checkout.pay",
            "java/lang/Thread.java:833 java.lang.Thread.run",
        ],
    ),
    ".net": (
        """
           at Shop.Cart.Total(List`1 items) in C:\\My Projects\\Shop\\Cart.cs:line 12
           at Shop.Checkout.<PayAsync>d__4.MoveNext()
           at Shop.Cart.get_Size()
           bei Shop.Cart..ctor() in /src/Cart.cs:Zeile 3.
        """,
        [
            "C:/My Projects/Shop/Cart.cs:12 Shop.Cart.Total",
            ":0 Shop.Checkout.PayAsync",
            ":0 Shop.Cart.Size",
            "/src/Cart.cs:3 Shop.Cart",
        ],
    ),
    "go": (
        """
        shop/store.(*Rows).Last.func1({0xc000, 0x3})
        \t/build/store/rows.go:6 +0x1d
        created by main.serve in goroutine 1
        \t/build/main.go:20 +0x25
            rows_test.go:14: got 1, want 2
        """,
        ["/build/store/rows.go:6 shop.store.Rows.Last", "/build/main.go:20 main.serve", "rows_test.go:14"],
    ),
    "rust": (
        """
        thread 'main' panicked at src/cart.rs:14:5:
           3: <shop::cart::Cart as core::fmt::Display>::fmt::{{closure}}
                     at ./src/cart.rs:14:9
           4: shop::main
        error[E0308]: mismatched types
          --> src/main.rs:4:18
           |
         4 |     let n: u8 = "1";
        """,
        [
            "src/cart.rs:14 shop.cart.Cart.fmt",
            "./src/cart.rs:14 shop.cart.Cart.fmt",
            ":0 shop.main",
            'src/main.rs:4 | let n: u8 = "1";',
        ],
    ),
    "ruby": (
        """
        /app/models/cart.rb:12:in 'Cart#empty?': undefined method (NoMethodError)
        \tfrom app/jobs/pay.rb:5:in `block (2 levels) in perform'
        """,
        ["/app/models/cart.rb:12 Cart.empty?", "app/jobs/pay.rb:5 perform"],
    ),
    "php": (
        """
        PHP Warning:  Undefined variable $n in /var/www/src/Cart.php on line 12
        #0 /var/www/src/Checkout.php(30): Shop\\Cart->total()
        """,
        ["/var/www/src/Cart.php:12 Shop.Cart.total", "/var/www/src/Checkout.php:30"],
    ),
    "c": (
        """
        #0  0x000055 in total (items=0x0, n=0) at src/cart.c:12
            #1 0x4f1 in shop::Cart::pay(int) const /build/cart.cpp:30:7
        #2  0x000056 in mem::Pool<std::pair<int, int> >::free (this=0x1) at pool.cpp:9
        #3  0x000057 in run_all ()
        ==7==    by 0x1091: main (main.c:4)
        """,
        [
            "src/cart.c:12 total",
            "/build/cart.cpp:30 shop.Cart.pay",
            "pool.cpp:9 mem.Pool.free",
            ":0 run_all",
            "main.c:4 main",
        ],
    ),
    "compilers": (
        """
        src/cart.ts(12,5): error TS2322: Type 'string' is not assignable
        [ERROR] /ci/Cart.java:[7,19] cannot find symbol
        e: /ci/Cart.kt: (9, 3): Unresolved reference
        Shop/Cart.swift:21: Fatal error: Index out of range
        make: *** [Makefile:3: all] Error 1
        """,
        ["src/cart.ts:12", "/ci/Cart.java:7", "/ci/Cart.kt:9", "Shop/Cart.swift:21", "Makefile:3"],
    ),
    "lua, elixir and bash": (
        """
        \t...m/lua/shop/cart.lua:12: in function 'M.total'
            (shop 0.1.0) lib/shop/cart.ex:30: Shop.Cart.total/1
        ./bin/deploy: line 4: rsync: command not found
        """,
        ["...m/lua/shop/cart.lua:12 M.total", "lib/shop/cart.ex:30 Shop.Cart.total", "./bin/deploy:4"],
    ),
    "dart": (
        """
        #0      Cart.pay.<anonymous closure> (package:shop/cart/cart.dart:12:5)
        #1      new Cart.of (file:///ci/lib/cart.dart:7:3)
        #2      _rootRun (dart:async/zone.dart:1399:13)
        <asynchronous suspension>
        package:shop/till.dart 30:9  Till.ring
        test/till_test.dart 8:5      main.<fn>
        """,
        [
            "shop/lib/cart/cart.dart:12 Cart.pay",
            "///ci/lib/cart.dart:7 Cart.of",
            "dart-sdk/lib/async/zone.dart:1399 _rootRun",
            "shop/lib/till.dart:30 Till.ring",
            "test/till_test.dart:8 main",
        ],
    ),
    "links": (
        """
        https://github.com/o/shop/blob/main/docs/My%20Cart.md?plain=1#L12-L14
        [here](https://bitbucket.org/o/shop/src/main/cart.py#lines-7)
        """,
        ["//github.com/o/shop/blob/main/docs/My Cart.md:12", "//bitbucket.org/o/shop/src/main/cart.py:7"],
    ),
    "no places": (
        """
        connect to example.com:443, http://db.example.de:5432/shop and 10.0.0.1:80 at 12:30
        time.sleep(5) or np.zeros(3, 4), and a ratio of 16:9, read/write:2
        """,
        [],
    ),
}


@pytest.mark.parametrize(("text", "expected"), FORMATS.values(), ids=FORMATS)
def test_frames_come_innermost_first(text, expected):
    frames = read_frames(textwrap.dedent(text).split("\n"))
    told = [f"{f.path}:{f.line} {'.'.join(f.function)}".strip() + (f.source and f" | {f.source}") for f in frames]
    assert told == expected
