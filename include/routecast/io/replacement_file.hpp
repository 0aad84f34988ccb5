// Atomic and durable replacement of a regular file.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/core/format.hpp"
#include "routecast/io/file_descriptor.hpp"
#include "routecast/io/output_target.hpp"

namespace routecast::detail {

/// A temporary file in the directory of `target`. `commit` renames it to the target, and otherwise the
/// destructor removes it. Every member throws `std::system_error` on failure.
///
/// Its name has a fixed length and is relative to a directory descriptor, so it is valid whenever the
/// target's is. If the target exists, only the owner can read the temporary file until `commit`.
class replacement_file {
 public:
  replacement_file(output_target target, std::filesystem::perms new_file_permissions)
      : target_(std::move(target)),
        directory_(::open(get_parent_directory(target_.path).c_str(), search_only | O_DIRECTORY | O_CLOEXEC)),
        file_(::openat(
            directory_.get(), name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
            target_.status ? mode_t{S_IRUSR | S_IWUSR} : static_cast<mode_t>(new_file_permissions))) {}
  replacement_file(const replacement_file&) = delete;
  replacement_file& operator=(const replacement_file&) = delete;
  ~replacement_file() {
    if (!is_committed_) ::unlinkat(directory_.get(), name_.c_str(), 0);
  }

  void write(std::string_view bytes) const { write_all(file_.get(), bytes); }

  /// Throws if the existing target is write-protected, or if `rename` would refuse to replace it.
  void require_replaceable() const {
    if (!target_.status) return;
    check_system_call(::faccessat(AT_FDCWD, target_.path.c_str(), W_OK, AT_EACCESS));
    struct stat directory{};
    check_system_call(::fstat(directory_.get(), &directory));
    const uid_t user = ::geteuid();
    const bool is_owner = user == 0 || user == directory.st_uid || user == target_.status->st_uid;
    if ((directory.st_mode & S_ISVTX) != 0 && !is_owner) throw_system_error(EPERM);
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx extended{};
    if (::statx(AT_FDCWD, target_.path.c_str(), 0, 0, &extended) != 0) return;
    if ((extended.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) throw_system_error(EBUSY);
    if ((extended.stx_attributes & STATX_ATTR_APPEND) != 0) throw_system_error(EPERM);
#endif
  }

  void commit() {
    require_replaceable();
    if (target_.status) copy_permissions(*target_.status);
    sync_to_disk(file_.get());
    check_system_call(
        ::renameat(directory_.get(), name_.c_str(), directory_.get(), target_.path.filename().c_str()));
    is_committed_ = true;
    // fsync needs a readable descriptor, which a write-only directory cannot give.
    const int readable = ::openat(directory_.get(), ".", O_RDONLY | O_CLOEXEC);
    if (readable >= 0 || errno != EACCES) sync_to_disk(file_descriptor(readable).get());
  }

 private:
#ifdef O_PATH
  static constexpr int search_only = O_PATH;
#else
  static constexpr int search_only = O_SEARCH;
#endif

  static std::string make_temporary_name() {
    std::random_device random;
    return fmt::format(".routecast-{:08x}{:08x}.tmp", random(), random());
  }

  /// Copies the owner, group, ACL and mode. If the group cannot be kept, the new group gets no access.
  void copy_permissions(const struct stat& original) const {
    const bool keeps_group = ::fchown(file_.get(), original.st_uid, original.st_gid) == 0 ||
                             ::fchown(file_.get(), static_cast<uid_t>(-1), original.st_gid) == 0;
#ifdef __linux__
    constexpr const char* acl_attribute = "system.posix_acl_access";
    std::string acl(XATTR_SIZE_MAX, '\0');
    const ssize_t size = ::getxattr(target_.path.c_str(), acl_attribute, acl.data(), acl.size());
    if (size > 0 && keeps_group) {
      check_system_call(
          ::fsetxattr(file_.get(), acl_attribute, acl.data(), static_cast<std::size_t>(size), 0));
    } else {
      ::fremovexattr(file_.get(), acl_attribute);  // one inherited from the directory, if any
    }
#endif
    const mode_t mask = keeps_group ? S_IRWXU | S_IRWXG | S_IRWXO : S_IRWXU | S_IRWXO;
    // File systems without modes, such as FAT, refuse the call.
    if (::fchmod(file_.get(), original.st_mode & mask) != 0 && errno != EPERM && errno != ENOTSUP)
      throw_system_error(errno);
  }

  output_target target_;
  std::string name_ = make_temporary_name();
  file_descriptor directory_;
  file_descriptor file_;
  bool is_committed_ = false;
};

}  // namespace routecast::detail
