package org.bitsieve.server.script;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaClosure;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Prototype;
import org.luaj.vm2.Varargs;
import org.luaj.vm2.lib.DebugLib;

/** Holds a running script to its limits, through the hooks that LuaJ has for a debugger. */
final class Meter extends DebugLib {
  private static final int MAX_DEPTH = 200;
  private static final int STEPS_PER_CHECK = 64;

  /** LuaJ has one table of string methods for the whole JVM, so they must find their script. */
  private static final ThreadLocal<@Nullable Meter> RUNNING = new ThreadLocal<>();

  private record Frame(Prototype code, List<LuaValue> registers) {}

  private final Allowance allowance;
  private final List<Frame> frames = new ArrayList<>();
  private int depth;
  private int steps;

  Meter(Allowance allowance) {
    this.allowance = allowance;
  }

  void start() {
    RUNNING.set(this);
    allowance.resume();
  }

  void stop() {
    allowance.pause();
    RUNNING.remove();
  }

  /** Comes before a library function makes a string or a list of this size. */
  static void require(double bytes) {
    requireNonNull(RUNNING.get()).allowance.check(bytes);
  }

  /** Calls a function that a script gave to the library. It need not be one of Lua's own. */
  static Varargs callBack(LuaValue function, Varargs arguments) {
    Meter meter = requireNonNull(RUNNING.get());
    checkDepth(++meter.depth);
    try {
      meter.allowance.check(0);
      return function.invoke(arguments);
    } finally {
      meter.depth--;
    }
  }

  static Allowance.Exceeded tooDeep() {
    return new Allowance.Exceeded("calls and tables may nest at most " + MAX_DEPTH + " deep");
  }

  /** Also keeps the stack from running out in the middle of a command. */
  static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw tooDeep();
    }
  }

  @Override
  public void onCall(LuaClosure closure, Varargs arguments, LuaValue[] registers) {
    checkDepth(++depth);
    frames.add(new Frame(closure.p, Arrays.asList(registers)));
  }

  @Override
  public void onReturn() {
    depth--;
    frames.remove(frames.size() - 1);
  }

  @Override
  public void onInstruction(int at, Varargs results, int top) {
    Frame frame = frames.get(frames.size() - 1);
    int instruction = frame.code.code[at];
    int operation = Lua.GET_OPCODE(instruction);
    if (operation == Lua.OP_CONCAT) {
      List<LuaValue> parts =
          frame.registers.subList(Lua.GETARG_B(instruction), Lua.GETARG_C(instruction) + 1);
      parts.replaceAll(Numbers::asText);
      allowance.check(
          parts.stream()
              .mapToDouble(part -> part instanceof LuaString text ? text.length() : 0)
              .sum());
    } else if (operation == Lua.OP_CALL
        || operation == Lua.OP_TAILCALL
        || operation == Lua.OP_TFORCALL
        || ++steps % STEPS_PER_CHECK == 0) {
      allowance.check(0);
    }
  }

  @Override
  public String traceback(int level) {
    return "";
  }
}
