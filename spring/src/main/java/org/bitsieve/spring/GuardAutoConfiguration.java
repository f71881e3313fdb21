package org.bitsieve.spring;

import java.util.Map;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.guard.GuardStatus.State;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/** Sets up {@link Guards}, {@link Guarded} and, with Actuator, the health indicator. */
@AutoConfiguration
@EnableConfigurationProperties(GuardProperties.class)
public class GuardAutoConfiguration {
  @Bean
  Guards bitsieveGuards(GuardProperties properties, BeanFactory beans) {
    return new Guards(properties, new GuardFactory(beans));
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static GuardAdvisor bitsieveGuardAdvisor(ObjectProvider<Guards> guards) {
    return new GuardAdvisor(guards::getObject);
  }

  @Bean
  SmartInitializingSingleton bitsieveGuardNames(
      GuardAdvisor advisor, GuardProperties properties, BeanFactory beans) {
    return properties.enabled() ? () -> advisor.checkNames(properties, beans) : () -> {};
  }

  /** A guard that lets lookups pass is no reason to take the service down, so it is never DOWN. */
  private static String health(Map<String, GuardStatus> guards) {
    return guards.values().stream()
            .allMatch(guard -> guard.state() == State.GUARDING || guard.state() == State.OBSERVING)
        ? "UP"
        : "UNKNOWN";
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  static class Boot3Health {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator bitsieveHealthIndicator(Guards guards) {
      return () -> {
        Map<String, GuardStatus> all = guards.statuses();
        return org.springframework.boot.actuate.health.Health.status(health(all))
            .withDetails(all)
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  static class Boot4Health {
    @Bean
    HealthIndicator bitsieveHealthIndicator(Guards guards) {
      return () -> {
        Map<String, GuardStatus> all = guards.statuses();
        return Health.status(health(all)).withDetails(all).build();
      };
    }
  }
}
