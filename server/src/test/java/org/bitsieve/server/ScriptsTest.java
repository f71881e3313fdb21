package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.bitsieve.testing.RedisServer;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest extends ServerTest {
  private String eval(String script) throws IOException {
    return client.call("EVAL", script, 1, "f", "x", "y");
  }

  /** Redis runs the same scripts. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void repliesAsRedisDoes(int protocol) throws IOException {
    String scripts =
        """
        return {KEYS[1], ARGV[2], #ARGV, 3.99, -3.99, true, false, {}, nil, 5}
        return nil
        return redis.call('PING')
        return {redis.call('EXISTS', KEYS[1]), redis.call('TYPE', KEYS[1]).ok, redis.call('KEYS', '*')}
        return {redis.call('MEMORY', 'USAGE', 'none') == false}
        return redis.pcall('RENAME', 'a', 'b')
        return {pcall(redis.call, 'RENAME', 'a', 'b')}
        return {pcall(error, {1})}
        return {redis.status_reply('FINE'), redis.error_reply('NO way'), redis.error_reply('no')}
        return {ok = 'a\\r\\n+b'}
        return {{double = 1.5}, {map = {a = 1}}, {set = {a = true}}}
        redis.setresp(3) return {true, false, redis.call('MEMORY', 'USAGE', 'none') == nil}
        return {redis.call('ECHO', 42), redis.call('ECHO', 2^53), redis.call('ECHO', 1234567.25)}
        return {tostring(1234567.891), 1234567.891 .. '', 10 / 2 .. '', 2^53 .. '', 1e-7 .. '', 1798745159123 .. ''}
        return {'é', '\\255\\0a', #'é', ('é\\200a'):upper(), ('A\\200'):lower(), [[é]]}
        return string.format('%05d|%-4s|%5.2f|%x|%g|%c|%%|%.0f|%e', 42, 'a', 3.14159, 255, 0.1, 65, 2.5, 12.5)
        return {table.concat({1, 2.5, 'c'}, ','), ('ab'):rep(2), ('a'):rep(-1), table.getn({1}), unpack({1, 2, 3}, 2)}
        local t = {3, 1, 2} table.sort(t) table.insert(t, 9) table.sort(t, function(a, b) return a > b end) return t
        return {('a=1,b=2'):gsub('(%w+)=(%w+)', '%2=%1')}
        return {(('a b'):gsub('%w', {a = 'x'})), (('a b'):gsub('%w', string.upper)), ('2026-01-02'):match('(%d+)-(%d+)')}
        local n = 0 for _ in ('item,'):rep(20000):gmatch('[^,]+') do n = n + 1 end return n
        local t = {name = 'x'} for i = 1, 5 do t[i] = 10 - i end table.sort(t) return {t, table.maxn(t), math.log10(100)}
        local t = {} for w in ('a,b,,c'):gmatch('[^,]*') do t[#t + 1] = w end return t
        return {((' x '):rep(999)):match('^%s*(.-)%s*$'):len(), ('the fox'):find('%f[%w]the%f[%W]')}
        return {{('a.b'):find('.', 1, true)}, {('abab'):find('^b', -1)}, {('abab'):match('()(a.)%2()')}, {('a'):find('b')}}
        return {{('abc'):gsub('', '-')}, {('aaa'):gsub('^a', '%0%%')}, {('a-]^$'):gsub('[]%^-]', '<%1>', 2)}, {('é1'):gsub('[^a-z%d]', '')}}
        return {string.sub(1700000000.5, 1), tonumber('-') == nil, tonumber(' 10\\n'), tonumber('0x1f'), tonumber('11', 2), pcall(error, 'x', 0)}
        return string.format('%.3d|%6.3d|%u|%f', 5, -5, 7, 1 / 0)
        return {math.floor(7 / 2), math.max(1, 2), tonumber('1e3'), 7 % -2, redis.sha1hex('a')}
        """;
    try (RedisServer redis = RedisServer.start(dir);
        RespClient real = new RespClient(redis.port())) {
      real.call("HELLO", protocol);
      client.call("HELLO", protocol);
      SoftAssertions all = new SoftAssertions();
      for (String script : scripts.lines().toList()) {
        all.assertThat(eval(script))
            .as(script)
            .isEqualTo(real.call("EVAL", script, 1, "f", "x", "y"));
      }
      all.assertAll();
    }
  }

  @Test
  void itsEffectsLastAndItsDatabaseDoesNot() throws IOException {
    String add = "redis.call('SELECT', 3) return redis.call('BF.MADD', KEYS[1], unpack(ARGV))";
    String sha = client.call("SCRIPT", "LOAD", add).substring("$40 ".length());
    expect("EVALSHA " + sha + " 1 f x y -> *2 :1 :1\nEXISTS f -> :0");
    expect("EVALSHA_RO " + sha + " 1 f z -> -ERR Write commands are not allowed ...");
    assertThat(eval("#!lua flags=no-writes\n" + add)).contains("Write commands");
    assertThat(eval("redis.call('BF.ADD', 'r', math.random(1e9)) error('late')")).contains("late");
    restart();
    expect("SCRIPT EXISTS " + sha + " -> *1 :0\nEVALSHA " + sha + " 0 -> -NOSCRIPT ...");
    expect("BF.CARD r -> :1\nSELECT 3 -> +OK\nBF.MEXISTS f x y z -> *3 :1 :1 :0");
  }

  @Test
  void aReadOnlyServerRunsThoseThatRead() throws IOException {
    call("BF.ADD f x");
    readOnly = true;
    restart();
    assertThat(eval("return redis.call('BF.EXISTS', KEYS[1], ARGV[1])")).isEqualTo(":1");
    assertThat(eval("return redis.call('DEL', KEYS[1])")).startsWith("-READONLY");
  }

  @Test
  void noLookupSeesTheMiddleOfOne() throws Exception {
    call("BF.ADD f x");
    String swap = "redis.call('DEL', 'f') for i = 1, 1e4 do end redis.call('BF.ADD', 'f', 'x')";
    try (RespClient other = connect()) {
      for (int i = 0; i < 100; i++) {
        other.send("EVAL", swap, 0);
        other.flush();
        for (int lookup = 0; lookup < 20; lookup++) {
          expect("BF.EXISTS f x -> :1");
        }
        assertThat(other.reply()).startsWith("$-1");
      }
    }
  }

  @Test
  void noKeyExpiresInTheMiddleOfOne() throws IOException {
    String script =
        """
        local function now() local t = redis.call('TIME') return t[1] * 1e3 + t[2] / 1e3 end
        redis.call('BF.ADD', 'f', 'x')
        redis.call('PEXPIRE', 'f', 50)
        local start = now()
        repeat until now() > start + 60
        return redis.call('BF.EXISTS', 'f', 'x')
        """;
    assertThat(eval(script)).isEqualTo(":1");
    expect("EXISTS f -> :0");
  }

  @Test
  void reachesNothingOutsideItself() throws IOException {
    for (String name :
        "io os luajava require package load loadstring dofile loadfile debug coroutine print _G getmetatable setmetatable rawset collectgarbage"
            .split(" ", -1)) {
      assertThat(eval("return " + name)).contains("nonexistent global variable '" + name);
    }
    for (String change :
        List.of("x = 1", "string.len = nil", "table.insert(table, 1)", "redis = 1")) {
      assertThat(eval(change)).contains("readonly table");
    }
    assertThat(eval("math.floor = nil redis.call = nil return string.dump")).isEqualTo("$-1");
    assertThat(eval("return {math.floor(1.5), redis.call('PING')}")).isEqualTo("*2 :1 +PONG");
    assertThat(eval("\033LuaR\0")).startsWith("-ERR Error compiling");
    for (String command : List.of("'MULTI'", "'SAVE'", "'EVAL', 'return 1', 0", "'AUTH', 'x'")) {
      assertThat(eval("return redis.call(" + command + ")")).contains("not allowed from script");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          while true do pcall(function() while true do end end) end       | 5 seconds
          local t = {} while true do t[#t + 1] = {} end                   | allocate
          local s = 'x' while true do s = s .. s end                      | 16 MiB
          return ('x'):rep(2^40)                                          | 16 MiB
          return unpack({}, 1, 2^30)                                      | 16 MiB
          local s = ('x'):rep(1e6) return s:gsub('.', s)                  | 16 MiB
          local s = ('x'):rep(1e6) return s:gsub('.', {x = s})            | 16 MiB
          local s = ('x'):rep(1e7) return table.concat({s, s})            | 16 MiB
          return ('a'):rep(1e4):find('.-.-.-.-b')                         | 5 seconds
          local function f() return 1 + f() end return f()                | deep
          local t = {} for i = 1, 999 do t[i] = pcall end pcall(unpack(t))| deep
          local t = {} t[1] = t return t                                  | deep
          local t = {} for i = 1, 60 do t = {t, t} end return t           | was stopped
          while true do redis.call('BF.ADD', 'f', 'x') end                | was stopped
          """)
  void pastALimitItFailsAndTheServerGoesOn(String script, String limit) throws IOException {
    assertThat(eval(script)).startsWith("-ERR").contains(limit);
    assertThat(eval("return redis.call('BF.ADD', 'g', 'x')")).isEqualTo(":1");
  }
}
