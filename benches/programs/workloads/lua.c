/* Lua's workload: tables, strings, closures, coroutines, the collector, and errors that leave by longjmp. */
#include <stdio.h>

#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"

static const char script[] =
    "local seed = 7\n"
    "local function draw(n) seed = (seed * 1103515245 + 12345) % 2147483648; return seed // 256 % n + 1 end\n"
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "print('fib', fib(27))\n"
    "local numbers = {}\n"
    "for i = 1, 50000 do numbers[i] = draw(1000000) end\n"
    "table.sort(numbers, function(a, b) return a > b end)\n"
    "print('sort', numbers[1], numbers[25000], numbers[50000])\n"
    "local function tree(d) return d == 0 and {} or {tree(d - 1), tree(d - 1)} end\n"
    "local function size(t) return t[1] and 1 + size(t[1]) + size(t[2]) or 1 end\n"
    "local nodes = 0\n"
    "for _ = 1, 20 do nodes = nodes + size(tree(12)) end\n"
    "print('trees', nodes)\n"
    "local words = {}\n"
    "for i = 1, 30000 do words[i] = string.format('%x:%s', draw(4096), ('ab'):rep(draw(4))) end\n"
    "local text, seen, distinct = table.concat(words, ' '), {}, 0\n"
    "for key in text:gmatch('(%x+):%a+') do if not seen[key] then seen[key], distinct = true, distinct + 1 end end\n"
    "print('strings', #text, distinct, select(2, text:upper():gsub('BA', '%0%0')))\n"
    "local next_square = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(i * i) end end)\n"
    "local squares = 0\n"
    "for _ = 1, 50000 do squares = squares ~ next_square() end\n"
    "print('coroutines', squares)\n"
    "local caught = 0\n"
    "for i = 1, 20000 do if not pcall(function() if i % 3 == 0 then error({i}) end end) then caught = caught + 1 end end\n"
    "print('errors', caught)\n"
    "local point = {}\n"
    "point.__add = function(a, b) return setmetatable({x = a.x + b.x, y = a.y * 0.5 + b.y}, point) end\n"
    "local sum = setmetatable({x = 0, y = 0}, point)\n"
    "for i = 1, 100000 do sum = sum + {x = i, y = math.sqrt(i)} end\n"
    "print('metatables', sum.x, string.format('%.6f', sum.y))\n"
    "local compiled = 0\n"
    "for i = 1, 3000 do compiled = compiled + load(string.dump(load('local a = ' .. i .. ' return a * a % 7')))() end\n"
    "print('compiler', compiled, string.unpack('>i3', string.pack('<i3', 0x010203)))\n";

int main(void) {
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    int failed = luaL_dostring(state, script);
    if (failed)
        fprintf(stderr, "%s\n", lua_tostring(state, -1));
    lua_close(state);
    return failed;
}
