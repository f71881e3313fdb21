/** A server for RedisBloom's commands. It also reads LuaJ, from the class path. */
module org.bitsieve.server {
  requires transitive org.bitsieve;
  requires com.dynatrace.hash4j;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires jdk.management;
  requires org.bitsieve.formats;

  exports org.bitsieve.server;
  exports org.bitsieve.server.config;
}
