//! How much memory this process may still take, on Linux.
//!
//! Slurm, systemd and containers limit memory through control groups. A limit may be set on the
//! process's own group or on any above it. `sysinfo` 0.38 reads the topmost alone, and so misses a
//! job's limit; later versions need a newer Rust than this crate does.

use std::fs;
use std::path::{Path, PathBuf};

/// What one version of control groups calls things.
struct CgroupVersion {
    file_system: &'static str,
    /// How `/proc/self/cgroup` and the mount's options name the hierarchy, if they do.
    controller: Option<&'static str>,
    limit_files: &'static [&'static str],
    /// The rows of `memory.stat` that, unlike cached files, the kernel cannot take back.
    held_rows: [&'static str; 2],
}

const VERSIONS: [CgroupVersion; 2] = [
    CgroupVersion {
        file_system: "cgroup",
        controller: Some("memory"),
        limit_files: &["memory.limit_in_bytes"],
        held_rows: ["total_rss", "total_shmem"],
    },
    CgroupVersion {
        file_system: "cgroup2",
        controller: None,
        limit_files: &["memory.max", "memory.high"],
        held_rows: ["anon", "shmem"],
    },
];

/// Bytes that the machine can still give, within the limits of the job or container.
pub(crate) fn available_memory() -> u64 {
    available_under(Path::new("/"))
}

/// `root` holds `proc` and `sys`.
fn available_under(root: &Path) -> u64 {
    let machine = row(&read(root, "proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let groups = VERSIONS.iter().filter_map(|version| version.room(root));
    groups.chain(machine).min().unwrap_or(u64::MAX)
}

impl CgroupVersion {
    /// The least room in the process's group and those above it.
    fn room(&self, root: &Path) -> Option<u64> {
        let (mount_point, group) = self.own_group(root)?;
        group.ancestors().filter_map(|group| self.room_in(&mount_point.join(group))).min()
    }

    fn room_in(&self, group: &Path) -> Option<u64> {
        let statistics = read(group, "memory.stat");
        let limit = |file: &&str| read(group, file).trim().parse::<u64>().ok();
        // Version 1 also tells the limit of groups above, which a container cannot see.
        let inherited = row(&statistics, "hierarchical_memory_limit");
        let limit = self.limit_files.iter().filter_map(limit).chain(inherited).min()?;
        let held = self.held_rows.iter().filter_map(|name| row(&statistics, name));
        Some(limit.saturating_sub(held.sum()))
    }

    /// Where the hierarchy is mounted, and the way from there to the process's group.
    fn own_group(&self, root: &Path) -> Option<(PathBuf, PathBuf)> {
        let memberships = read(root, "proc/self/cgroup");
        let group = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            lists(controllers, self.controller.unwrap_or("")).then_some(Path::new(group))
        })?;
        read(root, "proc/self/mountinfo").lines().find_map(|line| {
            let (mount, source) = line.split_once(" - ")?;
            let (mut mount, mut source) = (mount.split(' ').skip(3), source.split(' '));
            let (mounted_group, mount_point) = (mount.next()?, mount.next()?);
            let (file_system, options) = (source.next()?, source.nth(1)?);
            let is_ours = file_system == self.file_system
                && self.controller.is_none_or(|controller| lists(options, controller));
            let below = group.strip_prefix(mounted_group).ok().filter(|_| is_ours)?;
            Some((root.join(mount_point.trim_start_matches('/')), below.to_owned()))
        })
    }
}

/// A file that is not there sets no limit.
fn read(folder: &Path, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
}

fn row(table: &str, name: &str) -> Option<u64> {
    let mut rows = table.lines().map(str::split_whitespace);
    rows.find_map(|mut words| (words.next()? == name).then(|| words.next()?.parse().ok())?)
}

fn lists(items: &str, wanted: &str) -> bool {
    items.split(',').any(|item| item == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n\
        40 36 0:36 / /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory\n";
    const V2: &str = "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

    fn available(mounts: &str, groups: &str, files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("proc/meminfo", "MemTotal:  16 kB\nMemAvailable:   10 kB\n");
        write("proc/self/mountinfo", mounts);
        write("proc/self/cgroup", groups);
        files.iter().for_each(|(name, text)| write(&format!("sys/fs/cgroup/{name}"), text));
        available_under(root.path())
    }

    #[test]
    fn without_a_limit_the_machine_decides() {
        assert_eq!(available("", "", &[]), 10 << 10);
        assert_eq!(available(V2, "0::/job\n", &[("job/memory.max", "max\n")]), 10 << 10);
    }

    #[test]
    fn the_tightest_group_above_the_process_decides() {
        let files = [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/job/memory.stat", "anon 1000\nfile 3000\nshmem 200\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/other/memory.max", "10\n"),
        ];
        assert_eq!(available(V2, "0::/slurm/job/step\n", &files), 3800);
    }

    #[test]
    fn version_1_is_read_from_the_memory_hierarchy() {
        let files = [
            ("memory/job/memory.limit_in_bytes", "4000\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_cache 3000\ntotal_rss 500\n"),
            ("memory/job/step/memory.limit_in_bytes", "9223372036854771712\n"),
        ];
        assert_eq!(available(V1, "5:cpu:/\n4:memory:/job/step\n0::/\n", &files), 3500);
    }

    #[test]
    fn a_container_has_its_own_group_mounted() {
        let mounts = "9 8 0:3 /docker/7f /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n";
        let files = [("memory/memory.limit_in_bytes", "2000\n")];
        assert_eq!(available(mounts, "4:memory:/docker/7f\n", &files), 2000);
    }
}
