package org.bitsieve.server.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.luaj.vm2.LuaClosure;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Prototype;
import org.luaj.vm2.compiler.LuaC;

/** A compiled script. It is only ever compiled from text, as bytecode could do anything. */
public record Script(String sha, long heldBytes, boolean isReadOnly, Prototype code) {
  private static final String SOURCE_NAME = "user_script";
  private static final Pattern NO_WRITES =
      Pattern.compile("#!lua[^\n]* flags=[^ \n]*\\bno-writes\\b");

  /** Takes over the array. */
  static Script compile(String sha, byte[] source) {
    String text = new String(source, ISO_8859_1);

    if (text.startsWith("#!lua")) {
      Arrays.fill(source, 0, 2, (byte) '-');
    }
    try {
      Prototype code = LuaC.instance.compile(new ByteArrayInputStream(source), SOURCE_NAME);
      return new Script(sha, 1024 + 32L * source.length, NO_WRITES.matcher(text).lookingAt(), code);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new RespException("ERR Error compiling script (new function): " + e.getMessage());
    }
  }

  /**
   * Runs it for an EVAL request, and writes what it returns. If it fails, what it has done stays.
   *
   * @param server runs a command and writes its reply, or throws a {@link RespException}
   */
  public void run(
      RespRequest request,
      int keyCount,
      Allowance allowance,
      BiConsumer<RespRequest, Replies> server,
      Replies out) {
    // Also gives strings their methods.
    requireNonNull(Library.GLOBALS);
    Environment globals = new Environment(request, keyCount, allowance, server);
    Meter meter = new Meter(allowance);
    globals.debuglib = meter;
    meter.start();
    try {
      LuaValue result = new LuaClosure(code, globals).call();
      Conversions.reply(result, globals.keepsBooleans(), 0, out);
    } catch (LuaError e) {
      throw new RespException(describe(Library.thrown(e)) + " script: " + sha);
    } catch (Allowance.Exceeded e) {
      throw new RespException(String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      throw new RespException(String.valueOf(Meter.tooDeep().getMessage()));
    } finally {
      meter.stop();
    }
  }

  private static String describe(LuaValue thrown) {
    if (thrown.istable() && thrown.get("err") instanceof LuaString reply) {
      return Conversions.line(reply);
    }
    return "ERR " + (thrown instanceof LuaString text ? Conversions.line(text) : "unknown error");
  }
}
